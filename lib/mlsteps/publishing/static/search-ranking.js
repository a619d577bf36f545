// Answers a query from SEARCH_PAGES. A term of the glossary leads to the section that the
// glossary names. lunr.js ranks the other passages, by BM25.
"use strict";

const SearchRanking = (() => {
  const BOOSTS = { title: 4, terms: 3, bold: 2, page: 1, text: 1, code: 0.3 };
  // These repeat a chapter's words, and teach them less than its other sections do.
  const BACK_MATTER = /^(Exercise|Summary|Check yourself|Further reading)/;
  const HAN = /\p{sc=Han}/u;

  const plain = (html) => html.replace(/<[^>]*>|&\w+;/g, " ");
  const inside = (tag, html) => html.match(new RegExp(`<${tag}>.*?</${tag}>`, "g"))?.join(" ") ?? "";
  const joined = (words, form, glue = "") => words.map((word) => word[form]).join(glue);
  // Without spaces, so that "over-fitting" is "overfitting".
  const keyOf = (words) => ({ spelling: joined(words, "spelling"), singular: joined(words, "singular"), stem: joined(words, "stem") });
  const phrase = (words, form) => ` ${joined(words, form, " ")} `;

  // A meaning may open with an abbreviation, as in "CV: …", and say "also called a, b or c".
  function otherNames(meaning) {
    const synonyms = meaning.match(/also called ([^.;]+)/i)?.[1].split(/, | or /) ?? [];
    return [...(meaning.match(/^[A-Z]+(?=:)/) ?? []), ...synonyms.map((name) => name.replace(/^(an?|the) /, ""))];
  }

  const passages = SEARCH_PAGES.flatMap(({ address, isNotebook, passages }) =>
    passages.map((passage, i) => ({ ...passage, address, isNotebook, page: passages[0].title, isOpening: !i, terms: [] })),
  );
  const terms = SEARCH_PAGES.flatMap((page) => page.terms).map((term) => {
    const [address, anchor] = decodeURI(term.address).split("#");
    const onPage = passages.filter((passage) => decodeURI(passage.address) === address);
    const passage = onPage.find((passage) => passage.anchor === anchor) ?? onPage[0];
    // "bias (of a learner)" is also "bias", and 查准率（精确率） is either of its parts.
    const words = plain(term.name).replace(/\(.*\)/, "").trim();
    const keysOf = (names) => names.map((name) => keyOf(SearchWords.split(plain(name)))).filter((key) => key.spelling);
    const keys = keysOf([term.name, words, term.chinese, ...term.chinese.split(/[（）()、，]/)]);
    const otherKeys = keysOf(otherNames(plain(term.meaning)));
    const initials = SearchWords.split(words).map((word) => word.spelling[0]).join("");
    const entry = { ...term, words, passage, keys, otherKeys, initials };
    passage?.terms.push(entry);
    return entry;
  }).filter((term) => term.passage);

  // Built at the first need, since a term of the glossary is found without it.
  let fullText = null;
  function buildFullText() {
    const counts = new Map();
    const index = lunr(function () {
      this.pipeline.reset();
      this.searchPipeline.reset();
      for (const [field, boost] of Object.entries(BOOSTS)) this.field(field, { boost });
      passages.forEach((passage, id) => {
        const { title, page, text } = passage;
        const terms = passage.terms.map((term) => `${term.name} ${term.chinese}`).join(" ");
        const meanings = passage.terms.map((term) => term.meaning).join(" ");
        const fields = { title, page, terms, bold: inside("b", text), text: inside("p", text) + meanings, code: inside("pre", text) };
        const entry = { id };
        passage.words = {};
        for (const [field, html] of Object.entries(fields)) {
          const words = (passage.words[field] = SearchWords.split(plain(html)));
          for (const { spelling } of words) counts.set(spelling, (counts.get(spelling) ?? 0) + 1);
          entry[field] = words.filter((word) => !word.isCommon).map((word) => word.stem);
        }
        this.add(entry);
      });
    });
    return { index, counts, vocabulary: lunr.TokenSet.fromArray([...counts.keys()].sort()) };
  }

  function termsNamed(query) {
    const { spelling, singular, stem } = keyOf(query);
    const named = (test) => terms.filter((term) => term.keys.some(test));
    const found = [...named((key) => key.spelling === spelling), ...named((key) => key.singular === singular)];
    found.push(...terms.filter((term) => term.otherKeys.some((key) => key.singular === singular)));
    // "Standardization" is "standardize". Other shared stems, as of "bias" and "biased", prove less.
    if (stem.endsWith("iz")) found.push(...named((key) => key.stem === stem));
    // SVM, kNN, AIC.
    if (query.length === 1 && singular.length > 2)
      found.push(...terms.filter((term) => [spelling, singular].includes(term.initials)));
    if (HAN.test(spelling)) {
      // The pages are in English, so the glossary is all that Chinese can match.
      const byLength = (a, b) => a.chinese.length - b.chinese.length;
      found.push(...named((key) => key.spelling.includes(spelling)).sort(byLength));
      found.push(...named((key) => HAN.test(key.spelling) && spelling.includes(key.spelling)).sort(byLength).reverse());
    }
    return found;
  }

  // "what is a kernel" asks for "kernel".
  function withoutLeadIn(query) {
    const first = query.findIndex((word) => !word.isCommon);
    return query.slice(Math.max(first, 0));
  }

  // A word that the book lacks becomes the commonest that it begins, or nearly spells.
  function corrected(word) {
    const { index, counts, vocabulary } = fullText;
    const { spelling, stem, isCommon } = word;
    if (isCommon || !/^[a-z]{3,30}$/.test(spelling) || stem in index.invertedIndex) return word;
    const slips = spelling.length < 5 ? 0 : spelling.length < 9 ? 1 : 2;
    const patterns = [() => lunr.TokenSet.fromString(`${spelling}*`)];
    for (let n = 1; n <= slips; n++) patterns.push(() => lunr.TokenSet.fromFuzzyString(spelling, n));
    for (const pattern of patterns) {
      const [nearest] = vocabulary.intersect(pattern()).toArray().sort((a, b) => counts.get(b) - counts.get(a));
      if (nearest) return SearchWords.split(nearest)[0];
    }
    return word;
  }

  // BM25 knows nothing of the order of words, or of what a passage is for.
  function weight(passage, query) {
    const has = (words, form, ...fields) =>
      fields.some((field) => phrase(passage.words[field], form).includes(phrase(words, form)));
    const pairs = query.slice(1).map((word, i) => [query[i], word]).filter((pair) => pair.every((word) => !word.isCommon));
    const name = plain(passage.title).split(".").at(-1);
    // "lab 2" is on the page called Labs.
    const names = [query, query.filter((word) => !/^\d+$/.test(word.spelling))].map((words) => joined(words, "singular"));
    const isNamed = names.includes(joined(SearchWords.split(name), "singular"));
    const closeness =
      1 +
      2 * pairs.filter((pair) => has(pair, "singular", "title", "text")).length +
      has(query, "stem", "title", "text", "code") +
      has(query, "singular", "title", "text") +
      2 * has(query, "singular", "title", "bold");
    // Notebooks teach, as does the setup. The other pages, such as the plan and the notation, mention.
    const teaches = (passage.isNotebook || passage.address.endsWith("/setup.html")) && !BACK_MATTER.test(passage.title);
    return closeness * (isNamed ? 2 : 1) * (teaches ? 1 : 0.35);
  }

  // The passages with every word of the query, or if there are none, with any.
  function ranked(query) {
    const stems = [...new Set(query.filter((word) => !word.isCommon).map((word) => word.stem))];
    const matches = stems.length ? fullText.index.query((search) => search.term(stems)) : [];
    const share = (match) => Object.keys(match.matchData.metadata).length;
    const most = Math.max(...matches.map(share));
    const scored = matches.filter((match) => share(match) === most)
      .map(({ ref, score }) => ({ passage: passages[ref], score: score * weight(passages[ref], query) }));
    return { found: scored.sort((a, b) => b.score - a.score), isPartial: most < stems.length };
  }

  const termHits = (query) =>
    [...termsNamed(query), ...termsNamed(withoutLeadIn(query))].map((term) => ({ term, passage: term.passage, words: term.words }));
  const distinct = (hits) =>
    hits.filter((hit, i) => i === hits.findIndex((other) => other.passage === hit.passage && (!hit.term || other.term === hit.term)));

  return {
    addressOf: ({ passage, words }) => `${passage.address}?${new URLSearchParams({ mark: words })}#${passage.anchor}`,
    glossary: (text) => distinct(termHits(SearchWords.split(text))),
    everything(text) {
      fullText ??= buildFullText();
      const typed = SearchWords.split(text);
      const query = termHits(typed).length ? typed : typed.map(corrected);
      const hits = termHits(query);
      // After a Chinese term come the other passages that use its English name.
      const sought = withoutLeadIn(HAN.test(text) && hits.length ? SearchWords.split(hits[0].words) : query);
      const words = joined(sought, "spelling", " ");
      const { found, isPartial } = ranked(sought);
      return {
        hits: distinct([...hits, ...found.map(({ passage }) => ({ passage, words }))]),
        correction: query.some((word, i) => word !== typed[i]) ? joined(query, "spelling", " ") : "",
        isPartial: isPartial && !hits.length,
        isVague: !hits.length && typed.length > 0 && typed.every((word) => word.isCommon),
      };
    },
  };
})();
