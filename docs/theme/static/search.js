// Sphinx finds the pages. This finds the passage of each page, to quote it and to lead to it.

const SNIPPET = 240;

function textOf(passage) {
  return passage.textContent.replace(/\\[()]/g, "").replace(/\s+/g, " ").trim();
}

// The whole phrase counts for most, then each word, and prose comes before code.
function relevance(passage, phrase, stems) {
  const text = textOf(passage).toLowerCase();
  const words = stems.filter((stem) => text.includes(stem)).length;
  return words && words + (text.includes(phrase) ? 1 : 0) + (passage.matches("p") ? 0.5 : 0);
}

function excerpt(text, words) {
  const place = words.map((word) => text.toLowerCase().indexOf(word)).find((at) => at >= 0) ?? 0;
  const start = text.lastIndexOf(" ", Math.max(place - SNIPPET / 2, 0)) + 1;
  const end = text.indexOf(" ", start + SNIPPET);
  return (start ? "… " : "") + (end < 0 ? text.slice(start) : text.slice(start, end) + " …");
}

function summarise(html, terms, anchor) {
  const page = new DOMParser().parseFromString(html, "text/html");
  const target = anchor ? page.getElementById(decodeURIComponent(anchor.slice(1))) : null;
  const place = target?.closest("dt")?.nextElementSibling || target?.closest("section");
  const scope = place || page.querySelector("article");
  const passages = [...scope.querySelectorAll("[id^='passage-']:not(.companions, .onward)")];
  const query = document.querySelector("main input[name='q']").value;
  const phrase = query.toLowerCase().trim();
  // A stem such as "probabl" or "happi" may end in a letter that the word itself lacks.
  const stems = [...terms].map((term) => (term.length > 4 ? term.slice(0, -1) : term));
  const scores = passages.map((passage) => relevance(passage, phrase, stems));
  const best = passages[scores.indexOf(Math.max(...scores))];

  const summary = document.createElement("p");
  summary.className = "context";
  if (!best) return summary;
  summary.textContent = excerpt(textOf(best), [phrase, ...stems]);
  // The summary has no link beside it until Sphinx has put it in the list.
  if (!place) queueMicrotask(() => (summary.parentNode.querySelector("a").hash = best.id));
  return summary;
}

document.addEventListener("DOMContentLoaded", () => {
  if (typeof Search !== "undefined") Search.makeSearchSummary = summarise;
});
