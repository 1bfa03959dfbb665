// Looks for the words in the book's passages, which docs/book/search.py lists as PAGES.

const MARGIN = 110; // Letters quoted on each side of what was found.
const KINDS = ["term", "function", "heading", "prose", "code"]; // The best comes first.
const LETTER = "[\\p{L}\\p{N}]";
const GAP = "[^\\p{L}\\p{N}]{1,3}";

// The ways to match, from the strictest. Each is a list of patterns that a passage must all hold.
function waysToMatch(words) {
  const pattern = (source) => new RegExp(`(?<!${LETTER})${source}`, "iu");
  const oneOrMany = (word) => (word.length > 2 ? `${word.replace(/(?<=..[^s])s$/, "")}s?` : word);
  const whole = words.map((word) => `${oneOrMany(word)}(?!${LETTER})`);
  const begun = words.map((word) => `${word}${LETTER}*`);
  return [[whole.join(GAP)], whole, begun].map((sources) => sources.map(pattern));
}

// Each term or function of that name is a hit, and so is the best other passage of each page.
// A function's module does not count as its name.
function hitsOf(page, patterns, lastWord) {
  const isNamed = (text) => text.split(".").at(-1).toLowerCase().includes(lastWord.toLowerCase());
  const found = page.passages
    .map(([kind, anchor, under, text], place) => ({ page, kind, anchor, under, text, place }))
    .filter(({ text }) => patterns.every((pattern) => pattern.test(text)))
    .filter(({ kind, text }) => kind !== "function" || isNamed(text))
    .sort((a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind));
  const names = found.filter(({ kind }) => kind === "term" || kind === "function");
  const other = found.find(({ under }) => !names.some((name) => name.under === under));
  // The shortest name is the nearest to what was typed. A page ranks by its number of passages.
  const ranked = names.map((hit) => ({ ...hit, rank: [KINDS.indexOf(hit.kind), hit.text.length] }));
  return other ? [...ranked, { ...other, rank: [KINDS.length, -found.length] }] : ranked;
}

function search(words) {
  for (const patterns of waysToMatch(words)) {
    const hits = PAGES.flatMap((page) => hitsOf(page, patterns, words.at(-1)));
    hits.sort((a, b) => a.rank[0] - b.rank[0] || a.rank[1] - b.rank[1]);
    if (hits.length) return hits.map((hit) => show(hit, patterns));
  }
  return [];
}

function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

// The part of a text that holds every match, with the matches marked.
function quote(text, patterns) {
  const places = patterns.map((pattern) => Math.max(text.search(pattern), 0));
  const start = text.lastIndexOf(" ", Math.min(...places) - MARGIN) + 1;
  const end = text.indexOf(" ", Math.max(...places) + 2 * MARGIN);
  const part = (start ? "… " : "") + (end < 0 ? text.slice(start) : text.slice(start, end) + " …");
  const any = new RegExp(`(${patterns.map(({ source }) => source).join("|")})`, "iu");
  return part.split(any).map((piece, i) => (i % 2 ? element("mark", piece) : piece));
}

// A name or heading is shown in the link, over the passage that follows it.
function show({ page, anchor, under, text, place }, patterns) {
  const link = element("a", under === page.title ? under : `${page.title} › ${under}`);
  link.href = `${page.url}#${anchor}`;
  const [, , nextUnder, next] = page.passages[place + 1] ?? [];
  const following = nextUnder === under ? next : "";
  const quoted = text === under ? following : text;
  return element("li", link, element("p", ...quote(quoted, patterns)));
}

const query = new URLSearchParams(location.search).get("q") ?? "";
const words = query.match(new RegExp(`${LETTER}+`, "gu"));
const hits = words ? search(words) : [];
for (const field of document.querySelectorAll("input[name='q']")) field.value = query;
document.getElementById("search-results").append(...hits);
document.getElementById("search-status").textContent = words
  ? `Found “${query}” in ${hits.length} ${hits.length === 1 ? "place" : "places"}.`
  : "Type a word or a phrase.";
