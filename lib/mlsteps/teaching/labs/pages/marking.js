// The marking page. All HTML from the server is already escaped, and names are set as text.
"use strict";

const $ = (id) => document.getElementById(id);
let lab;
let reading;
let place = 0;
// Actions take turns, so that a fast typist's keys never land on the wrong student.
let turn = Promise.resolve();
let waiting = 0;
// From a press of C until the actions before it are done, a comment's letters wait too.
let isTypingAhead = false;
let isUnsaved = false;
let edits = 0;
// Only what was touched is sent, since the rest may have been entered in another tab.
const touched = new Set();
let seen;
let storedComment;
let storedPoints;

async function request(address, body) {
  const options = { headers: { Token: location.hash.slice(1) } };
  if (body) Object.assign(options, { method: "POST", body: JSON.stringify(body) });
  const reply = await fetch(address, options).catch(() => {
    throw new Error("`mlsteps mark` has stopped. Start it again, and open its new address.");
  });
  const data = await reply.json();
  if (!reply.ok) throw new Error(data.error);
  return data;
}

function inTurn(action) {
  waiting += 1;
  turn = turn.then(action).then(
    () => ($("problem").hidden = !isUnsaved || $("problem").hidden),
    (error) => {
      $("problem").hidden = false;
      $("problem").textContent = (isUnsaved ? "Not saved. " : "") + error.message;
      $("saved").textContent = "";
      // A list may have been turned to a student whose answer did not come.
      if (reading) showProgress();
    },
  ).then(() => {
    waiting -= 1;
    if (!waiting) isTypingAhead = false;
  });
}

const boxes = () => [...$("rubric").querySelectorAll("input")];

const paragraphs = () => $("comment").value.split("\n\n").map((text) => text.trim()).filter(Boolean);

async function save(field) {
  isUnsaved = true;
  if (field) touched.add(field);
  const [points, comment] = ["points", "comment"].map((id) => (touched.has(id) ? $(id).value : null));
  const ticks = boxes().flatMap((box, i) => (box.checked ? [i] : []));
  const student = lab.students[place].key;
  const editsSent = edits;
  const entry = { student, reading: reading.id, points, comment, ticks, seen, replaces: storedComment };
  const { merged, before, after } = await request("save", entry);
  if (points !== null) {
    if (![null, storedPoints, after].includes(before)) showReplaced(before);
    storedPoints = after;
  }
  storedComment = comment ?? storedComment;
  // What was typed while the request was under way is not in it.
  if (edits !== editsSent) return save();
  if (merged !== comment) showComment((storedComment = merged));
  isUnsaved = false;
  touched.clear();
  if (points !== null) {
    reading.done[place] = points.trim() !== "";
    $("stale").hidden = true;
  }
  $("saved").textContent = merged === comment ? "Saved" : "Saved, with edits from elsewhere";
  showProgress();
}

// It stays in view, since the marker may be several answers further on by now.
function showReplaced(points) {
  const answer = `${lab.students[place].name}, ${reading.id}`;
  const text = `${answer}: your points replaced the ${points} given in another tab or in marks.csv.`;
  $("replaced").append(Object.assign(element("p", text), { className: "failed" }));
}

// Other markers' paragraphs arrive at the top, so the caret keeps its place from the end.
function showComment(text) {
  const box = $("comment");
  const caret = Math.max(0, text.length - (box.value.length - box.selectionEnd));
  box.value = text;
  box.setSelectionRange(caret, caret);
}

function showProgress() {
  $("reading").replaceChildren(...lab.readings.map((each) => {
    const count = `${each.done.filter(Boolean).length} of ${each.done.length}`;
    return new Option(`${each.id} (${count})`, each.id, false, each === reading);
  }));
  $("student").replaceChildren(...lab.students.map(({ name }, i) =>
    new Option(`${reading.done[i] ? "✓" : "–"} ${name}`, i, false, i === place)));
}

function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

async function show(nextReading, nextPlace) {
  if (isUnsaved) await save();
  if (reading) reading.comments = [...new Set([...reading.comments, ...paragraphs()])];
  const query = new URLSearchParams({ student: lab.students[nextPlace].key, reading: nextReading.id });
  const work = await request(`answer?${query}`);
  [reading, place, seen] = [nextReading, nextPlace, work.seen];
  [storedComment, storedPoints] = [work.comment, work.points];
  reading.done[place] = work.points !== null && !work.stale;
  $("prompt").innerHTML = reading.prompt;
  $("model").innerHTML = reading.model;
  $("answer").innerHTML = work.answer || "<p>No answer stands here.</p>";
  for (const name of ["elsewhere", "context"]) {
    $(name).innerHTML = work[name];
    $(name).parentElement.hidden = !work[name];
  }
  $("rubric").replaceChildren(...reading.rubric.map(([points, text], i) => {
    const box = Object.assign(element("input"), { type: "checkbox", checked: work.ticks.includes(i) });
    box.onchange = () => inTurn(addUp);
    return element("label", element("kbd", i + 1), " ", box, ` ${text} (${points})`);
  }));
  $("comments").replaceChildren(...reading.comments.map((text, i) => {
    const button = element("button", ...(i < 9 ? [element("kbd", `⇧${i + 1}`), " "] : []), text);
    button.onclick = () => inTurn(() => reuse(i));
    return button;
  }));
  $("points").value = work.points ?? "";
  $("most").textContent = reading.points;
  $("comment").value = work.comment;
  $("stale").hidden = !work.stale;
  $("overruled").hidden = !work.overruled;
  $("saved").textContent = "";
  $("work").scrollTop = 0;
  showProgress();
}

function addUp() {
  $("points").value = boxes().reduce((sum, box, i) => sum + box.checked * reading.rubric[i][0], 0);
  return save("points");
}

function tick(isTicked) {
  boxes().forEach((box, i) => (box.checked = isTicked(box.checked, i)));
  return addUp();
}

function reuse(i) {
  if (!reading.comments[i] || paragraphs().includes(reading.comments[i])) return;
  $("comment").value = [...paragraphs(), reading.comments[i]].join("\n\n");
  return save("comment");
}

const step = (by) => show(reading, (place + by + lab.students.length) % lab.students.length);

// It stays with one question until the class is done, and only then moves to another.
async function nextUnmarked() {
  if (!$("stale").hidden) await save("points");
  else if (isUnsaved) await save();
  const first = lab.readings.indexOf(reading);
  for (const each of [...lab.readings.slice(first), ...lab.readings.slice(0, first)]) {
    const later = each === reading ? each.done.indexOf(false, place + 1) : -1;
    const found = later >= 0 ? later : each.done.indexOf(false);
    if (each === reading && found === place) {
      $("saved").textContent = "This is the question's last unmarked answer.";
      return;
    }
    if (found >= 0) return show(each, found);
  }
  // More work may have been graded since this page was opened.
  const latest = await request("overview");
  if (latest.readings.some((each) => each.done.includes(false))) return begin(latest);
  $("saved").textContent = "All marked. Press Ctrl+C in the terminal to finish.";
}

function typeInComment(key) {
  const box = $("comment");
  if (key === "Escape") return box.blur();
  if (key === "Backspace") box.value = box.value.slice(0, -1);
  else if (key === "Enter") box.value += "\n";
  else if (key.length === 1) box.value += key;
  box.dispatchEvent(new Event("input"));
}

// By its place on the keyboard if the layout is not Latin, or puts digits under Shift.
function shortcut({ key, code, shiftKey }) {
  if (shiftKey && /^Numpad\d$/.test(code)) return code.at(-1);
  const [, digit, letter] = code.match(/^(?:Digit(\d)|Key([A-Z]))$/) ?? [];
  const isForeign = letter && /^[^\0-\x7f]+$/.test(key);
  return digit ?? (isForeign ? letter : key).toLowerCase();
}

addEventListener("keydown", (event) => {
  if (!lab || event.ctrlKey || event.metaKey || event.altKey) return;
  if (isTypingAhead) {
    event.preventDefault();
    isTypingAhead = event.key !== "Escape";
    return inTurn(() => typeInComment(event.key));
  }
  const key = shortcut(event);
  // A list would turn to another answer, where the rest of the word would give marks.
  if (event.target.matches("select") && /^\S$/.test(key)) {
    $("saved").textContent = "Press Esc to leave the list.";
    return event.preventDefault();
  }
  const isTyping = event.target.matches("textarea, select, #points");
  if (isTyping && (key === "escape" || (key === "enter" && event.target.id === "points"))) event.target.blur();
  if (isTyping || (key === "enter" && event.target.matches("button, summary"))) return;
  const digit = /^[1-9]$/.test(key) && Number(key);
  let action = {
    enter: nextUnmarked,
    arrowleft: () => step(-1),
    arrowright: () => step(1),
    f: () => tick(() => true),
    0: () => tick(() => false),
    c: () => $("comment").focus(),
  }[key];
  if (digit && event.shiftKey) action = () => reuse(digit - 1);
  else if (digit) action = () => digit <= boxes().length && tick((was, i) => was !== (i === digit - 1));
  if (!action) return;
  event.preventDefault();
  // Enter, held down, would confirm the old marks of answers that nobody has read.
  if (event.repeat && !key.startsWith("arrow")) return;
  isTypingAhead = key === "c";
  inTurn(action);
});

let typing;
$("points").oninput = $("comment").oninput = ({ target }) => {
  isUnsaved = true;
  touched.add(target.id);
  if (target.id === "points") boxes().forEach((box) => (box.checked = false));
  edits += 1;
  $("saved").textContent = "";
  clearTimeout(typing);
  typing = setTimeout(() => inTurn(() => isUnsaved && save()), 400);
};
$("previous").onclick = () => inTurn(() => step(-1));
$("next").onclick = () => inTurn(() => step(1));
$("done").onclick = () => inTurn(nextUnmarked);
$("student").onchange = ({ target }) => {
  const chosen = target.selectedIndex;
  target.blur();
  inTurn(() => show(reading, chosen));
};
$("reading").onchange = ({ target }) => {
  const chosen = lab.readings[target.selectedIndex];
  target.blur();
  inTurn(() => show(chosen, Math.max(0, chosen.done.indexOf(false))));
};
// A button that was clicked would keep the focus, and Enter would press it again.
addEventListener("click", (event) => event.detail && event.target.closest("button, summary")?.blur());
addEventListener("beforeunload", (event) => isUnsaved && event.preventDefault());

function begin(overview) {
  lab = overview;
  document.title = $("lab").textContent = `Marking ${lab.lab}`;
  const first = lab.readings.find((each) => each.done.includes(false)) ?? lab.readings[0];
  return show(first, Math.max(0, first.done.indexOf(false)));
}

inTurn(async () => begin(await request("overview")));
