// A slide is 720 lines high, and as wide as suits the screen. render.py has the same query.
const narrow = matchMedia("screen and (max-aspect-ratio: 3/2)")
const printing = /print-pdf/.test(location.search)
const width = () => (narrow.matches && !printing ? 960 : 1280)
if (printing) document.querySelectorAll("picture source").forEach(x => (x.media = "not all"))

// A lone table grows, short of wrapping. A slide that holds too much shrinks until all of it shows.
function fit(page) {
  const body = page.querySelector(".body")
  const table = !body.querySelector("pre, img") && body.querySelector("table")
  for (let percent = table ? 180 : 100; percent >= 20; percent -= 4) {
    body.style.zoom = percent / 100
    if (percent > 100 && table.offsetWidth > 0.9 * body.offsetWidth) continue
    if (page.scrollHeight <= page.clientHeight && page.scrollWidth <= page.clientWidth) break
  }
}
const fitAll = () => document.querySelectorAll(".present .page, .pdf-page .page").forEach(fit)

// The slider last touched must not take a clicker's keys. It has [ and ] instead.
addEventListener("keydown", event => {
  const focus = document.activeElement
  if (focus.closest(".rosim-player") && !["Tab", "Shift", "Enter"].includes(event.key)) {
    focus.blur()
  }
  const inputs = [...document.querySelectorAll(".present input")]
  const input = /[{}]/.test(event.key) ? inputs[1] : /[[\]]/.test(event.key) && inputs[0]
  if (input) {
    input.stepUp(/[[{]/.test(event.key) ? -1 : 1)
    input.dispatchEvent(new Event("input", { bubbles: true }))
  }
  // reveal.js lays out pages only in a view of its own, so the key for printing goes there.
  if ((event.ctrlKey || event.metaKey) && event.key === "p" && !printing) {
    event.preventDefault()
    location.search = "print-pdf&now"
  }
}, true)
if (location.search.endsWith("&now")) Reveal.on("pdf-ready", () => setTimeout(print, 500))

narrow.addEventListener("change", () => (Reveal.configure({ width: width() }), fitAll()))
addEventListener("load", fitAll, true)
for (const event of ["ready", "slidechanged", "pdf-ready"]) Reveal.on(event, fitAll)
Reveal.initialize({
  width: width(), height: 720, margin: 0, maxScale: 10, center: false, transition: "none",
  hash: true, controls: false, slideNumber: "c", navigationMode: "linear",
  scrollActivationWidth: null, pdfSeparateFragments: false, plugins: [RevealNotes],
})
