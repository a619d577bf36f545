// The reader's copies of the notebooks, in the browser's storage. An `entry` is a notebook's
// line in the catalog, notebooks.json.
"use strict";

const readersCopies = (() => {
  const { snapshot, mergeCells } = threeWayMerge;
  const { notice } = courseBar;
  const contents = () => jupyterapp.serviceManager.contents;
  const stampOf = (notebook) => notebook?.metadata?.mlsteps?.edition;
  const textOf = (cells) => cells.map((cell) => [cell.source].flat().join("")).filter(Boolean).join("\0");
  const folderOf = (path) => path.split("/").slice(0, -1).join("/");
  const pathsIn = async (folder) => (await contents().get(folder, { content: true })).content.map((file) => file.path);
  const asFile = (content) => ({ type: "notebook", format: "json", content });

  // The same digest as in edition/folder.py. In any doubt, a notebook counts as edited.
  async function isUntouched(notebook) {
    const digest = await crypto.subtle?.digest("SHA-256", new TextEncoder().encode(textOf(notebook.cells)));
    const hex = [...new Uint8Array(digest ?? [])].map((b) => b.toString(16).padStart(2, "0"));
    return hex.join("") === stampOf(notebook).sha256;
  }

  async function writeOriginal(entry) {
    const reply = await fetch(`../files/${encodeURI(entry.file)}?v=${entry.version}`);
    if (!reply.ok) throw new Error(`${entry.file} could not be fetched.`);
    return contents().save(entry.file, asFile(await reply.json()));
  }

  // The file to open: the reader's edited copy, even one whose chapter has since been
  // renumbered, or else this release's notebook.
  async function fileFor(entry) {
    const ending = entry.file.slice(entry.file.indexOf("-"));
    const paths = (await pathsIn(folderOf(entry.file))).filter((path) => path.endsWith(ending));
    paths.sort((a, b) => (b === entry.file) - (a === entry.file));
    for (const path of paths) {
      const { content: notebook } = await contents().get(path, { content: true });
      const stamp = stampOf(notebook);
      if (stamp?.key !== entry.key || stamp.file !== path) continue;
      if (!(await isUntouched(notebook))) return path;
      if (path !== entry.file) await contents().delete(path);
      else if (stamp.sha256 !== entry.sha256) await writeOriginal(entry);
    }
    return entry.file;
  }

  // The files under other names that hold work on this notebook, as after a renaming.
  async function workElsewhere(entry, catalog) {
    const found = [];
    for (const path of await pathsIn(folderOf(entry.file))) {
      if (!path.endsWith(".ipynb") || catalog.some(({ file }) => file === path)) continue;
      const { content: notebook } = await contents().get(path, { content: true }).catch(() => ({}));
      if (stampOf(notebook)?.key === entry.key && !(await isUntouched(notebook))) found.push(path);
    }
    return found;
  }

  async function freeName(path, suffix = "") {
    const [, stem, ending = ""] = path.match(/^(.*?)(\.[^./]*)?$/);
    const taken = new Set(await pathsIn(folderOf(path)));
    let name = `${stem}${suffix}${ending}`;
    for (let n = 2; taken.has(name); n++) name = `${stem}${suffix}-${n}${ending}`;
    return name;
  }

  // On a slow device a save can outlast the autosave's interval. The next would then find
  // the file newer than it expects, and ask the reader whether to overwrite it.
  const lastSave = new WeakMap();
  function queueSaves(context) {
    if (lastSave.has(context)) return;
    lastSave.set(context, Promise.resolve());
    const save = context.save.bind(context);
    let base;
    context.ready.then(() => (base = snapshot(context.model.sharedModel)));
    async function saveBesideOtherTabs() {
      if (await storedSince(context)) await meetOtherTab(context, base);
      const saving = snapshot(context.model.sharedModel);
      await save();
      base = saving;
    }
    context.save = () => {
      const saved = lastSave.get(context).then(saveBesideOtherTabs);
      lastSave.set(context, saved.catch(() => {}));
      return saved;
    };
  }

  const storedSince = async ({ path, contentsModel }) =>
    (await contents().get(path, { content: false }).catch(() => contentsModel)).last_modified !== contentsModel.last_modified;

  // If another tab has saved the notebook, JupyterLab asks whether to overwrite it, and a
  // typist's next Enter says yes. So its changes are taken in first, a cell at a time, which
  // disturbs neither the caret nor a run. `base` is what this tab last read or wrote.
  async function meetOtherTab(context, base) {
    const stored = await contents().get(context.path, { content: true, hash: true });
    const clashes = mergeCells(context.model.sharedModel, stored.content.cells, base);
    if (clashes) {
      const kept = await freeName(context.path, "-other-tab");
      await contents().save(kept, asFile(stored.content));
      notice(`You changed the same cell in another tab. That version is kept as ${kept}, in the file list.`);
    }
    context._updateContentsModel(stored);
  }

  async function savesEnd(context) {
    for (let last; last !== lastSave.get(context); ) await (last = lastSave.get(context));
  }

  return {
    contents, stampOf, folderOf, asFile, isUntouched, writeOriginal, fileFor, workElsewhere, freeName,
    queueSaves, savesEnd, storedSince,
  };
})();
