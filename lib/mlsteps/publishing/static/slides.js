// Starts a deck. The size is fixed, and reveal.js scales it to the screen.
"use strict";

Reveal.initialize({
  width: 1280,
  height: 720,
  margin: 0.02,
  center: false,
  controls: false,
  display: "flex",
  hash: true,
  slideNumber: "c/t",
  transition: "none",
  // Otherwise a narrow window, such as the one in the notes, becomes a scrolling page.
  scrollActivationWidth: null,
  plugins: [RevealNotes],
});

for (const controls of document.querySelectorAll(".explorer-controls, .quiz")) {
  controls.dataset.preventSwipe = "";
  // After a click, the keys and a presenter's remote go back to turning the slides.
  controls.addEventListener("pointerup", () => setTimeout(() => document.activeElement.blur()));
  // A control reached with Tab keeps its own keys, until Esc or a remote takes them back.
  controls.addEventListener("keydown", (event) => {
    const isTheDecks = ["Escape", "PageDown", "PageUp"].includes(event.key);
    if (isTheDecks) event.target.blur();
    if (!isTheDecks || event.key === "Escape") event.stopPropagation();
  });
}

// A quiz is a fragment, which reveal.js marks as visible when the arrow key reaches it.
for (const quiz of document.querySelectorAll(".quiz")) {
  const answer = quiz.querySelector(".quiz-right, .quiz-number");
  let isShown = false;
  new MutationObserver(() => {
    if (isShown === quiz.classList.contains("visible")) return;
    isShown = !isShown;
    for (const option of quiz.querySelectorAll("details")) option.open = isShown && option === answer;
  }).observe(quiz, { attributeFilter: ["class"] });
  // An answer opened by hand is not shown a second time.
  answer.querySelector("summary").addEventListener("click", (event) => {
    if (isShown) return;
    event.preventDefault();
    Reveal.navigateFragment(Number(quiz.dataset.fragmentIndex));
  });
}
