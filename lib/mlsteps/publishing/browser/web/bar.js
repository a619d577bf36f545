// The bar above the notebook: its buttons, and what it says is happening.
"use strict";

const courseBar = (() => {
  const SETUP = '<a href="../../book/setup.html">run the notebooks on your own computer</a>';

  const bar = document.createElement("header");
  bar.id = "course-bar";
  bar.innerHTML = `<a href="../../index.html">← The book</a>
    <span id="course-status" role="status">Opening the notebook…</span>
    <button id="course-stop" hidden>Stop</button>
    <button id="course-add" disabled>Add a data file</button>
    <button id="course-download" disabled>Download</button>
    <button id="course-restore" disabled>Restore the original</button>
    <input id="course-picker" type="file" multiple hidden>
    <p id="course-notice" role="alert" hidden></p>
    <progress value="0" aria-labelledby="course-status"></progress>`;
  document.body.prepend(bar);
  const part = (name) => bar.querySelector(`#course-${name}`);
  new ResizeObserver(() => {
    document.body.style.setProperty("--course-bar-height", `${bar.offsetHeight}px`);
    dispatchEvent(new Event("resize"));
  }).observe(bar);

  // `done` is the share of the work. Without it, nothing is under way. An animated bar
  // would take a tenth of a small computer's time from Python.
  function say(text, done) {
    part("status").textContent = text;
    const progress = bar.querySelector("progress");
    progress.hidden = done === undefined;
    progress.value = done ?? 0;
  }

  function notice(text, html = "") {
    part("notice").hidden = !text;
    part("notice").textContent = text;
    part("notice").insertAdjacentHTML("beforeend", html);
  }

  function explainFailure(cause) {
    say("Python has not started.");
    notice(cause, ` Check your connection and reload this page; your work is kept. If your network
      blocks that address, ask your teacher to bundle Python into the site, or ${SETUP}.`);
  }

  return { SETUP, part, say, notice, explainFailure };
})();
