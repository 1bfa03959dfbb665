// A slide is 720 lines high, and as wide as suits the screen. player.py has the same query.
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
    const isTooWide = page.scrollWidth > page.clientWidth || body.scrollWidth > body.clientWidth + 20
    if (page.scrollHeight <= page.clientHeight && !isTooWide) break
  }
}
const fitAll = () => document.querySelectorAll(".present .page, .pdf-page .page").forEach(fit)

const sliders = [...document.querySelectorAll(".rosim-player input")]
function move(slider, value) {
  slider.value = value
  slider.dispatchEvent(new Event("input", { bubbles: true }))
}

// Each step of a `rosim.watch` is an empty fragment, so whatever turns a slide takes a step.
const watches = [...document.querySelectorAll(".rosim-player[data-kind=watch]")]
for (const watch of watches) {
  watch.insertAdjacentHTML("beforeend", '<i class="fragment"></i>'.repeat(watch.querySelector("input").max))
}
const stepsTaken = watch => watch.querySelectorAll(".fragment.visible").length
function followFragments() {
  for (const watch of watches.filter(x => Reveal.getCurrentSlide().contains(x) && !printing)) {
    const slider = watch.querySelector("input")
    if (slider.valueAsNumber !== stepsTaken(watch)) move(slider, stepsTaken(watch))
  }
}
function leadFragments(watch) {
  const step = watch.querySelector("input").valueAsNumber
  if (printing || !Reveal.getCurrentSlide()?.contains(watch) || step === stepsTaken(watch)) return
  Reveal.navigateFragment(Number(watch.querySelector(".fragment").dataset.fragmentIndex) + step - 1)
}
for (const event of ["ready", "slidechanged", "fragmentshown", "fragmenthidden"]) {
  Reveal.on(event, followFragments)
}
Reveal.on("slidechanged", ({ previousSlide }) => {
  previousSlide?.querySelectorAll(".rosim-player input").forEach(slider => move(slider, slider.value))
})

// The speaker's window holds copies of this page. They and the room's tell each other of each move.
const room = parent !== window && /receiver/.test(location.search) ? parent.opener : null
const others = new Set(room ? [room] : [])
let isListening = false
const tell = other => other.postMessage({ rosimSliders: sliders.map(slider => slider.value) }, "*")
addEventListener("rosim-move", ({ target }) => {
  if (watches.includes(target)) leadFragments(target)
  if (!isListening && Reveal.getCurrentSlide()?.contains(target)) others.forEach(tell)
})
addEventListener("message", ({ data, source }) => {
  if (data?.rosimHello && source.parent.opener === window) {
    others.add(source)
    tell(source)
  } else if (data?.rosimSliders && others.has(source)) {
    isListening = true
    for (const [place, slider] of sliders.entries()) {
      // A step-through needs no telling, as reveal.js keeps the fragments alike.
      const isBehind = slider.value !== data.rosimSliders[place]
      if (isBehind && !slider.closest("[data-kind=watch]")) move(slider, data.rosimSliders[place])
    }
    isListening = false
  }
})
Reveal.on("ready", () => room?.postMessage({ rosimHello: true }, "*"))

// The slider last touched must not take a clicker's keys. It has [ and ] instead.
addEventListener("keydown", event => {
  const focus = document.activeElement
  if (focus.closest(".rosim-player") && !["Tab", "Shift", "Enter"].includes(event.key)) {
    focus.blur()
  }
  const here = sliders.filter(slider => slider.closest(".present"))
  const slider = /[{}]/.test(event.key) ? here[1] : /[[\]]/.test(event.key) && here[0]
  if (slider) move(slider, slider.valueAsNumber + (/[[{]/.test(event.key) ? -1 : 1))
  // reveal.js lays out pages only in a view of its own, so the key for printing goes there.
  if ((event.ctrlKey || event.metaKey) && event.key === "p" && !printing) {
    event.preventDefault()
    location.search = "print-pdf&now"
  }
}, true)
if (location.search.endsWith("&now")) Reveal.on("pdf-ready", () => setTimeout(print, 500))

narrow.addEventListener("change", () => (Reveal.configure({ width: width() }), fitAll()))
document.addEventListener("load", fitAll, true)
for (const event of ["ready", "slidechanged", "pdf-ready"]) Reveal.on(event, fitAll)
addEventListener("DOMContentLoaded", async () => {
  // On paper a step-through shows its full pile.
  for (const watch of printing ? watches : []) move(watch.querySelector("input"), watch.querySelector("input").max)
  await window.typeset?.catch(console.error)
  Reveal.initialize({
    width: width(), height: 720, margin: 0, maxScale: 10, center: false, transition: "none",
    hash: true, controls: false, slideNumber: "c", navigationMode: "linear",
    scrollActivationWidth: null, pdfSeparateFragments: false, plugins: [RevealNotes],
  })
})
