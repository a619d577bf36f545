// What counts as the same word, and where a query's words are in a piece of a page.
// Excerpts and the pages that they lead to are marked by this one routine.
"use strict";

const SearchWords = (() => {
  // First what is no word: a TeX command, a possessive, and the x of 5x2. Chinese has no
  // spaces, so each character is a word, and a term is a phrase.
  const WORD = /\\[a-z]+|(?<=\p{L})['’]s\b|(?<=\d)x(?=\d)|(\p{sc=Han}|(?:(?!\p{sc=Han})[\p{L}\p{M}])+|\p{N}+)/giu;
  const BLOCK = "p, li, tr, dt, dd, pre, figcaption, div, h1, h2, h3, h4, h5, h6";
  const UNMARKED = "script, style, summary, button, div.math, details.hide, .explorer, .quiz-option, .edit-link, .run-links";
  const known = new Map();

  // A word has a spelling, and two looser forms by which it matches others.
  function formsOf(written) {
    if (!known.has(written)) {
      const spelling = written.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
      const american = spelling.replace(/(?<=...)is(?=e[drs]?$|ers$|ing$|ation)/, "iz").replace(/(?<=...)our/, "or");
      const singular = american.replace(/(?<=..)ies$/, "y").replace(/(?<=ss|ch|x)es$|(?<=.[^s])s$/, "");
      // The stemmer would take "standardization" for "standard", and "normalize" for "normal".
      const stem = american.match(/^(.{3,}iz)(?:e[drs]?|ers|ing|ations?)$/)?.[1] ?? lunr.stemmer(new lunr.Token(american)).toString();
      known.set(written, { spelling, singular, stem, isCommon: !lunr.stopWordFilter(spelling) });
    }
    return known.get(written);
  }

  const matchesIn = (text) => [...text.matchAll(WORD)].filter((match) => match[1]);
  const split = (text) => matchesIn(text).map((match) => formsOf(match[1]));

  // The words under `roots`, as a list for each paragraph, with their places.
  function blocksIn(roots, leftOut) {
    const blocks = new Map();
    for (const root of roots) {
      const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT, (node) => {
        if (node.nodeType === Node.TEXT_NODE) return NodeFilter.FILTER_ACCEPT;
        return node.matches(`${UNMARKED}, ${leftOut}`) ? NodeFilter.FILTER_REJECT : NodeFilter.FILTER_SKIP;
      });
      for (let node; (node = walker.nextNode()); ) {
        const block = node.parentElement.closest("tr") ?? node.parentElement.closest(BLOCK);
        const bold = node.parentElement.closest("strong, b");
        if (!blocks.has(block)) blocks.set(block, []);
        for (const { 1: written, index } of matchesIn(node.data))
          blocks.get(block).push({ ...formsOf(written), node, bold, start: index, end: index + written.length });
      }
    }
    return blocks;
  }

  function runsOf(query, words, form) {
    const startsAt = (i) => query.every((word, j) => words[i + j]?.[form] === word[form]);
    return words.flatMap((_, i) => (startsAt(i) ? [words.slice(i, i + query.length)] : []));
  }

  // The book sets a term in bold where it defines it.
  function emphasis(run, words) {
    const { bold } = run[0];
    if (!bold) return 0;
    return words.filter((word) => word.bold === bold).length === run.length ? 2 : 1;
  }

  // The runs of words that match, the most telling first: the query as a phrase, or
  // failing that as a phrase with other endings, or failing that its words one by one.
  function find(roots, text, leftOut = "section") {
    const query = split(text);
    const rare = query.filter((word) => !word.isCommon).map((word) => [word]);
    const blocks = [...blocksIn(roots, leftOut)];
    for (const [phrases, form] of [[[query], "singular"], [[query], "stem"], [rare, "stem"]]) {
      const found = blocks.flatMap(([block, words]) => {
        const runs = phrases.map((phrase) => (phrase.length ? runsOf(phrase, words, form) : []));
        const share = runs.filter((some) => some.length).length;
        // Plain prose comes first: a fold may hold an answer that is not yet wanted.
        const worth = 8 * share - 4 * block.matches("pre") - block.matches("figcaption, details *") / 2;
        return runs.flat().map((run) => ({ block, words, run, worth: worth + emphasis(run, words) }));
      });
      if (found.length) return found.sort((a, b) => b.worth - a.worth);
    }
    return [];
  }

  // Wraps each match in marks, and returns the first mark of the first match.
  function mark(found) {
    const spans = new Map();
    for (const { run } of found) {
      for (const node of new Set(run.map((word) => word.node))) {
        const start = node === run[0].node ? run[0].start : 0;
        const end = node === run.at(-1).node ? run.at(-1).end : node.length;
        spans.set(node, [...(spans.get(node) ?? []), { start, end, isBest: run === found[0].run && node === run[0].node }]);
      }
    }
    let best = null;
    for (const [node, pieces] of spans) {
      // From the end, so that cutting the text leaves the earlier places true.
      for (const { start, end, isBest } of pieces.sort((a, b) => b.start - a.start)) {
        const wrapper = wrap(node, start, Math.min(end, node.length));
        if (isBest) best = wrapper;
      }
    }
    return best;
  }

  function wrap(node, start, end) {
    const range = new Range();
    // MathJax needs a formula whole.
    const formula = node.parentElement.closest(".math");
    if (formula?.parentElement.matches("mark")) return formula.parentElement;
    if (formula) range.selectNode(formula);
    else range.setStart(node, start), range.setEnd(node, end);
    const wrapper = Object.assign(document.createElement("mark"), { className: "search-mark" });
    range.surroundContents(wrapper);
    return wrapper;
  }

  const placesIn = (block) => blocksIn([block], "section").get(block);

  return { split, placesIn, find, mark };
})();
