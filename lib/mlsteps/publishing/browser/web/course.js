// Turns JupyterLite into the course's page: it opens the notebook that the address names,
// runs it, and says at each moment what is happening.
//
//   run/lab/index.html#notebook=decision-trees&cell=growth-explorer
//   run/lab/index.html#file=labs/my-own-name.ipynb
"use strict";

(() => {
  const { SETUP, part, say, notice, explainFailure } = courseBar;
  const { contents, stampOf, folderOf, asFile, isUntouched, writeOriginal, fileFor, workElsewhere, freeName } = readersCopies;
  const { queueSaves, savesEnd, storedSince } = readersCopies;
  // How long the page may hear nothing before it explains, in milliseconds.
  const PATIENCE = 45_000;
  const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

  if (location.protocol === "file:") {
    document.title = "Serve the site to run it";
    document.body.innerHTML = `<main class="course-explanation">
      <h1>Python cannot start from a file on disk</h1>
      <p>A browser runs Python only for a site that comes from a web server. In a terminal, in the
      course's folder, type <code>mlsteps serve</code> (or <code>make serve</code>), and open the
      address that it prints. Nothing leaves your computer.</p>
      <p>If you were given only this site's folder, type <code>python -m http.server -b 127.0.0.1</code>
      in that folder and open <code>http://127.0.0.1:8000</code>. Or ask your teacher for the
      site's address, or ${SETUP}.</p></main>`;
    return;
  }

  // ---------------------------------------------------------------- The buttons

  let app;
  let catalog;
  const notebooks = () => [...app.shell.widgets("main")].filter((w) => w.content?.model?.cells);
  const current = () => notebooks().find((panel) => panel === app.shell.currentWidget);

  async function close(panel) {
    if (panel.context.model.dirty) await panel.context.save();
    await panel.sessionContext.ready;
    await panel.sessionContext.shutdown();
    // An autosave may have begun meanwhile, and would fail without its notebook.
    await savesEnd(panel.context);
    panel.disposed.disconnect(closedByReader);
    panel.dispose();
  }

  let isIdle = false;
  function closedByReader() {
    if (notebooks().some((panel) => !panel.isDisposed)) return;
    isIdle = true;
    turn++;
    part("stop").hidden = true;
    say("No notebook is open. Choose one in the book, or in the file list.");
  }

  async function restore() {
    const panel = current();
    const { path } = panel.context;
    const entry = entryOf(panel);
    turn++;
    await panel.context.save();
    const { content: mine } = await contents().get(path, { content: true });
    await close(panel);
    let kept = "";
    if (!(await isUntouched(mine))) {
      kept = await freeName(path, "-mine");
      await contents().save(kept, asFile(mine));
    }
    if (path !== entry.file) await contents().delete(path);
    await writeOriginal(entry);
    await open(entry, null, kept && `${entry.file} is the original. Your version is kept as ${kept}, in the file list.`);
  }

  // A reader's Save As copy has the stamp too, but is no longer ours to restore.
  function entryOf(panel) {
    const stamp = panel?.model.getMetadata("mlsteps")?.edition;
    if (stamp?.file === panel?.context.path) return catalog.find((entry) => entry.key === stamp?.key);
  }

  async function download() {
    const panel = current();
    await panel.context.save();
    const link = document.createElement("a");
    const text = JSON.stringify(panel.model.toJSON(), null, 1);
    link.href = URL.createObjectURL(new Blob([text], { type: "application/x-ipynb+json" }));
    link.download = panel.context.path.split("/").pop();
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  }

  const MAX_MEGABYTES = 50;

  async function addFiles(files) {
    const folder = (current()?.context.path ?? "").replace(/[^/]*$/, "");
    const [added, kept] = [[], []];
    for (const file of files) {
      if (file.size > MAX_MEGABYTES * 1e6) {
        return notice(`${file.name} is over ${MAX_MEGABYTES} MB, the most that this page takes. Use a sample, or `, `${SETUP}.`);
      }
      if (file.name.endsWith(".ipynb")) continue;
      const reader = new FileReader();
      await new Promise((onload, onerror) => Object.assign(reader, { onload, onerror }).readAsDataURL(file));
      // The code reads a file by its name, so a corrected file must get that name.
      const path = folder + file.name;
      if ((await freeName(path)) !== path) kept.push((await contents().rename(path, await freeName(path, "-old"))).name);
      const model = { type: "file", format: "base64", content: reader.result.split(",")[1] ?? "" };
      added.push((await contents().save(path, model)).name);
    }
    const earlier = kept.length ? ` The earlier one is kept as ${kept.join(", ")}.` : "";
    if (added.length) notice(`Added ${added.join(", ")} beside this notebook. It stays in this browser. Run the cell that reads it.${earlier}`);
    for (const file of files) if (file.name.endsWith(".ipynb")) await addNotebook(file, folder);
  }

  // Work that was downloaded elsewhere becomes this browser's copy, unless that has work too.
  async function addNotebook(file, folder) {
    const notebook = await new Response(file).json().catch(() => null);
    if (!Array.isArray(notebook?.cells)) return notice(`${file.name} is damaged, or is not a notebook.`);
    const entry = catalog.find(({ key, file }) => key === stampOf(notebook)?.key && file === stampOf(notebook).file);
    if (entry) {
      const panel = notebooks().find((panel) => entryOf(panel) === entry);
      await panel?.context.save();
      const { content: here } = await contents().get(await fileFor(entry), { content: true });
      if (stampOf(here) && (await isUntouched(here))) {
        turn++;
        if (panel) await close(panel);
        await contents().save(entry.file, asFile(notebook));
        reported(open)(entry, null, `${file.name} is now your copy in this browser.`);
        return;
      }
    }
    const path = await freeName(folder + file.name);
    await contents().save(path, asFile(notebook));
    await app.commands.execute("docmanager:open", { path });
    notice(`Opened as ${path}.${entry ? ` The book's link still leads to the work that you had here, ${entry.file}.` : ""}`);
  }

  // ---------------------------------------------------------------- Running

  // Each run takes a turn. Whatever starts another, or Stop, ends the one before.
  let turn = 0;
  let heardAt = Date.now();
  let failure = null;
  let waiting = false;
  let hasArrived = false;

  new BroadcastChannel("mlsteps-python").onmessage = ({ data }) => {
    heardAt = Date.now();
    hasArrived = Boolean(data.unpacking);
    if (data.failure) explainFailure((failure = data.failure));
    if (!waiting || failure) return;
    const megabytes = (bytes) => Math.round(bytes / 1e6);
    if (data.unpacking) say("Loading the libraries. Read on meanwhile.", 0.4);
    else say(`Fetching Python: ${megabytes(data.received)} of ${megabytes(data.total)} MB. Read on meanwhile.`, (0.3 * data.received) / data.total);
  };

  async function pythonStarts(panel, mine) {
    let started = false;
    let explained = false;
    [failure, heardAt, waiting] = [null, Date.now(), true];
    say("Starting Python. Read on meanwhile.", 0);
    panel.sessionContext.ready
      .then(() => panel.sessionContext.session.kernel.requestIsComplete({ code: "" }))
      .then(() => (started = true), () => {});
    while (!started && !failure && turn === mine) {
      await sleep(50);
      if (explained || Date.now() - heardAt < PATIENCE) continue;
      if (hasArrived) {
        // The network has done its part, and a slow device may need minutes for the rest.
        notice("Python has arrived, but is slow to load on this device. Wait a little, or close other tabs and reload, or ", `${SETUP}.`);
      } else {
        const { pyodide } = await (await fetch("../python.json")).json();
        explainFailure(`Nothing has arrived from ${new URL(pyodide, new URL("..", location.href))} for a while.`);
      }
      explained = true;
    }
    waiting = false;
    if (started && explained) notice("");
    return started && !failure && turn === mine;
  }

  // One cell at a time, so that the page does not scroll and sliders answer meanwhile.
  async function run(panel, cells, ready) {
    const mine = ++turn;
    if (!(await pythonStarts(panel, mine))) return;
    part("stop").hidden = false;
    try {
      for (const [done, cell] of cells.entries()) {
        if (turn !== mine || panel.isDisposed) return;
        if (cell.isDisposed) continue;
        say(`Running cell ${done + 1} of ${cells.length}. Read on meanwhile.`, 0.6 + (0.4 * done) / cells.length);
        const reply = await cell.constructor.execute(cell, panel.sessionContext).catch(() => null);
        if (turn !== mine) return;
        if (!reply) return say("Stopped.");
        if (reply.content.status !== "ok") {
          await show(panel, cell);
          return say("Stopped at this cell, which has an error.");
        }
        ran(panel).add(cell.model.id);
      }
      // Saving all the new pictures takes a while, and no slider would answer meanwhile.
      if (panel.context.model.dirty) await panel.context.save().catch(() => {});
      if (turn !== mine) return;
      say(ready);
      return true;
    } finally {
      if (turn === mine) part("stop").hidden = true;
    }
  }

  // The cells that this page has run since the notebook's Python last started.
  const runs = new WeakMap();
  function ran(panel) {
    if (!runs.has(panel)) {
      runs.set(panel, new Set());
      panel.sessionContext.statusChanged.connect((_, status) => {
        if (status.includes("restarting")) runs.get(panel).clear();
      });
    }
    return runs.get(panel);
  }

  async function stop() {
    turn++;
    part("stop").hidden = true;
    say("Stopping after this cell. To end one that never finishes, choose Kernel ▸ Restart Kernel.");
  }

  async function show(panel, cell) {
    const notebook = panel.content;
    notebook.activeCellIndex = notebook.widgets.indexOf(cell);
    await notebook.scrollToCell(cell, "start");
  }

  async function open(entry, cellId, message = "") {
    turn++;
    notice(message);
    say("Opening the notebook…", 0);
    const isOpen = notebooks().find((panel) => entryOf(panel) === entry);
    const path = isOpen?.context.path ?? (await fileFor(entry));
    if (!message && entry.key !== "start") notice(await otherVersions(path, entry));
    const panel = await openAlone(path);
    if (entry.key === "start") return say("Choose a chapter or a lab.");
    await runUpTo(panel, cellId);
  }

  async function openAlone(path) {
    isIdle = false;
    // Each notebook has a Python of its own, and a tablet has memory for few.
    for (const other of notebooks()) if (other.context.path !== path) await close(other);
    // A file that is dropped on the list then lands where the notebook's code looks.
    await app.commands.execute("filebrowser:go-to-path", { path: folderOf(path) || "/", dontShowBrowser: true });
    // Do all reading first: on a first visit, a read just after this hangs JupyterLite's database.
    const panel = await app.commands.execute("docmanager:open", { path });
    await panel.context.ready;
    await panel.revealed;
    // JupyterLab fills any empty moment with a launcher.
    for (const tab of [...app.shell.widgets("main")]) if (tab.id.startsWith("launcher")) tab.close();
    follow();
    return panel;
  }

  async function otherVersions(path, entry) {
    const { content: notebook } = await contents().get(path, { content: true });
    if (stampOf(notebook)?.sha256 !== entry.sha256) {
      return "This is your edited copy, and the course now has a newer version. Restore the original opens that, and keeps yours.";
    }
    const paths = (await isUntouched(notebook)) ? await workElsewhere(entry, catalog) : [];
    return paths.length ? `${path} is the original. Your work on it is in ${paths.join(", ")}, in the file list.` : "";
  }

  // Without a cell: all of a chapter, or a lab as far as its first task.
  async function runUpTo(panel, cellId) {
    const all = [...panel.content.widgets];
    const target = cellId && all.find(({ model }) => [model.id, ...(model.getMetadata("mlsteps")?.cells ?? [])].includes(cellId));
    if (cellId && !target) notice("Your copy no longer has that cell. Restore the original brings it back, and keeps your version.");
    const firstTask = all.findIndex(({ model }) => model.getMetadata("nbgrader")?.solution);
    const end = target ? all.indexOf(target) + 1 : firstTask < 0 ? all.length : firstTask;
    const cells = all.slice(0, end).filter(({ model }) => model.type === "code" && !ran(panel).has(model.id));
    if (!target) {
      const handIn = "Ready. Your work is saved in this browser as you type. To hand it in, press Download.";
      return run(panel, cells, firstTask < 0 ? "Ready. Change any cell, and press Shift+Enter to run it." : handIn);
    }

    target.inputHidden = false;
    await show(panel, target);
    // The outputs that arrive above the cell push it down, so we return to it at the
    // end, unless the reader has gone elsewhere.
    let moved = false;
    for (const kind of ["wheel", "touchmove", "pointerdown", "keydown"]) {
      panel.node.addEventListener(kind, () => (moved = true), { once: true, passive: true });
    }
    const keepInView = setInterval(() => moved || panel.isDisposed || show(panel, target), 500);
    const finished = await run(panel, cells, "Ready. Change this cell, and press Shift+Enter to run it.");
    clearInterval(keepInView);
    if (finished && !moved) await show(panel, target);
  }

  // ---------------------------------------------------------------- Wiring

  const reported = (action) => (...values) =>
    action(...values).catch((error) => {
      say("That did not work.");
      notice(String(error.message ?? error));
    });

  const openAddress = reported(async (hash) => {
    const wanted = new URLSearchParams(hash.slice(1));
    const file = wanted.get("file");
    if (file && (await contents().get(file, { content: false }).catch(() => null))?.type === "notebook") {
      turn++;
      notice("");
      return runUpTo(await openAlone(file));
    }
    const key = wanted.get("notebook") ?? "start";
    const entry = catalog.find((entry) => entry.key === key);
    const start = catalog.find((entry) => entry.key === "start");
    const lacking = file ? `This browser has no file called “${file}”.` : entry ? "" : `This course has no notebook called “${key}”.`;
    await open(entry ?? start, wanted.get("cell"), lacking);
  });

  // The address and the buttons follow the tab in front, so that a reload returns to it.
  async function follow() {
    const panel = current();
    if (panel) queueSaves(panel.context);
    panel?.disposed.connect(closedByReader);
    panel?.context.pathChanged.connect(renamed);
    await panel?.context.ready;
    const entry = entryOf(panel);
    part("download").disabled = !panel;
    part("restore").disabled = !entry;
    if (!panel) return;
    // No link has "&open", so a link to this very notebook still changes the address.
    const hash = entry ? `notebook=${entry.key}&open` : new URLSearchParams({ file: panel.context.path });
    history.replaceState(null, "", `${location.pathname}#${hash}`);
  }

  // Without its ending, the file would next open as plain text.
  const renamed = reported(async (context) => {
    if (context.path.endsWith(".ipynb")) return follow();
    await context.rename((await freeName(`${context.path}.ipynb`)).split("/").pop());
  });

  const firstAddress = location.hash;
  const slow = setTimeout(() => explainFailure("The notebook editor has not arrived."), PATIENCE);

  reported(async () => {
    catalog = await (await fetch("../notebooks.json", { cache: "no-cache" })).json();
    while (!window.jupyterapp) await sleep(30);
    app = window.jupyterapp;
    await app.restored;
    clearTimeout(slow);
    if (innerWidth < 1100) app.shell.collapseLeft();

    const picker = part("picker");
    part("add").disabled = false;
    part("add").onclick = () => picker.click();
    picker.onchange = () => reported(addFiles)([...picker.files]).then(() => (picker.value = ""));
    // Left to itself, a browser replaces the page with a file that is dropped on it.
    const hasFiles = (event) => event.dataTransfer?.types.includes("Files") && !event.target.closest?.(".jp-DirListing, .jp-MarkdownCell .jp-Editor");
    addEventListener("dragover", (event) => hasFiles(event) && event.preventDefault(), true);
    addEventListener("drop", (event) => {
      if (!hasFiles(event)) return;
      event.preventDefault();
      event.stopPropagation();
      reported(addFiles)([...event.dataTransfer.files]);
    }, true);
    part("download").onclick = reported(download);
    part("restore").onclick = reported(restore);
    part("stop").onclick = stop;
    app.shell.currentChanged.connect(reported(async (_, { oldValue }) => {
      const wasStartPage = notebooks().includes(oldValue) && entryOf(oldValue)?.key === "start";
      await follow();
      // A notebook that is chosen there starts by itself, as it would from the book.
      if (wasStartPage && entryOf(current())) await open(entryOf(current()));
      else if (isIdle && current()) await runUpTo(await openAlone(current().context.path));
    }));
    // A tab that the reader returns to catches up, before they type into old work.
    addEventListener("focus", async () => {
      for (const { context } of notebooks()) if (context.isReady && (await storedSince(context))) context.save();
    });
    addEventListener("hashchange", (event) => openAddress(new URL(event.newURL).hash));
    await openAddress(firstAddress);
  })();
})();
