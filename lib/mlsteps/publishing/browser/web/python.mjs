// Starts Python in the kernel's worker. The kernel takes this file for Pyodide's own.
//
// Pyodide's package loader links all 260 compiled modules of our wheels before any is
// imported, which takes longer than everything else here. We only unpack the wheels, and
// Python links the modules that a notebook really imports.

const here = (address) => new URL(address, import.meta.url).href;
const page = new BroadcastChannel("mlsteps-python");
// Each release leaves stale pieces. Past this many bytes, over twice what a chapter needs,
// we start afresh.
const MOST_BYTECODE = 80e6;

async function get(address, options) {
  const reply = await fetch(here(address), options).catch(() => null);
  if (!reply?.ok) throw new Error(`${here(address)} could not be fetched.`);
  return reply;
}

async function download(archives) {
  const total = archives.reduce((sum, archive) => sum + archive.bytes, 0);
  let received = 0;
  let told = 0;
  return Promise.all(archives.map(async (archive) => {
    const reader = (await get(archive.url)).body.getReader();
    const chunks = [];
    for (let part; !(part = await reader.read()).done; ) {
      chunks.push(part.value);
      received += part.value.length;
      if (Date.now() - told > 100 || received === total) {
        told = Date.now();
        page.postMessage({ received, total });
      }
    }
    return checked(new Blob(chunks), archive);
  }));
}

async function checked(blob, { url, integrity }) {
  const address = URL.createObjectURL(blob);
  const reply = await fetch(address, { integrity }).catch(() => null);
  URL.revokeObjectURL(address);
  if (!reply) throw new Error(`${here(url)} arrived damaged: its hash differs.`);
  return new Uint8Array(await reply.arrayBuffer());
}

async function startRuntime(python, options) {
  const home = here(python.pyodide);
  const { loadPyodide } = await import(`${home}pyodide.mjs`).catch(() => {
    throw new Error(`${home}pyodide.mjs could not be fetched.`);
  });
  return loadPyodide({
    ...options,
    indexURL: home,
    packages: [],
    // With no packages in the lock file, an import never reaches for the network.
    lockFileContents: { info: python.info, packages: {} },
  });
}

// A private window may have no cache, or a full one; Python then only starts more slowly.
async function keptBytecode() {
  const replies = await (await caches.open("mlsteps")).matchAll();
  const pieces = await Promise.all(replies.map((reply) => reply.arrayBuffer()));
  if (pieces.reduce((sum, piece) => sum + piece.byteLength, 0) < MOST_BYTECODE) return pieces;
  await caches.delete("mlsteps");
  return [];
}

// A piece at a time, because writing the whole again would hold up a slider.
function keepBytecode(newBytecode) {
  setInterval(async () => {
    const blob = newBytecode();
    if (!blob) return;
    const reply = new Response(blob.toJs());
    blob.destroy();
    const address = here(`bytecode/${Date.now()}`);
    await self.caches?.open("mlsteps").then((cache) => cache.put(address, reply)).catch(() => {});
  }, 2000);
}

async function start(options) {
  const python = await (await get("python.json", { cache: "no-cache" })).json();
  const [pyodide, contents, script, bytecode] = await Promise.all([
    startRuntime(python, options),
    download(python.archives),
    get("startup.py").then((reply) => reply.text()),
    keptBytecode().catch(() => []),
  ]);
  const startup = pyodide.toPy({});
  pyodide.runPython(script, { globals: startup, filename: "startup.py" });
  page.postMessage({ unpacking: true });
  keepBytecode(startup.get("start")(contents, bytecode));
  return pyodide;
}

export async function loadPyodide(options) {
  try {
    return await start(options);
  } catch (error) {
    page.postMessage({ failure: String(error.message).trim().split("\n").pop() });
    throw error;
  }
}
