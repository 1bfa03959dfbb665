// Turn to a slide, with all its parts showing, and measure it. Sizes are in px on 720 lines.
async index => {
  Reveal.slide(index, 0, 99)
  const slide = Reveal.getCurrentSlide(), page = slide.querySelector(".page")
  const all = selector => [...page.querySelectorAll(selector)]
  await Promise.all([document.fonts.ready, ...all("img").map(image => image.decode())])
  await new Promise(done => requestAnimationFrame(() => setTimeout(done))) // It has been drawn.
  document.getAnimations().forEach(animation => animation.finish())

  const shrunk = Number(page.querySelector(".body").style.zoom || 1)
  const scale = (shrunk * Reveal.getScale() * 720) / innerHeight
  const hasText = part => [...part.childNodes].some(node => node.nodeType === 3 && node.data.trim())
  const texts = all(":not(style, svg *)").filter(hasText).concat(all("mjx-container > svg"))
  const sizes = texts.map(part => parseFloat(getComputedStyle(part).fontSize) * scale)
  // Pictures are drawn at 200 dots to the inch, with no type under 11 points.
  for (const image of all("picture img")) {
    const shown = Math.min(image.width / image.naturalWidth, image.height / image.naturalHeight)
    sizes.push((11 / 72) * 200 * shown * scale)
  }
  const boxes = texts.concat(all("img")).map(part => part.getBoundingClientRect())
  const prose = page.cloneNode(true)
  prose.querySelectorAll("pre.source, style, mjx-container, table, .rosim-controls").forEach(x => x.remove())
  prose.querySelectorAll("*").forEach(part => part.matches("h2, p, li, pre") && part.append(" "))
  const headline = page.querySelector("h2").innerText.trim()
  return {
    number: index + 1,
    headline,
    borrowed: slide.className.includes("unmarked") && !page.querySelector("ul, ol"),
    words: (prose.textContent.match(/\S*\p{L}\S*/gu) ?? []).length,
    shrunk,
    ownShape: all("picture img").some(image => ![1520, 1140].includes(image.naturalWidth)),
    smallest: Math.min(...sizes),
    outside: Math.max(...boxes.flatMap(b => [-b.top, -b.left, b.bottom - innerHeight, b.right - innerWidth])),
  }
}
