// Unpacks the parts of MathJax (Apache License 2.0) that markup.py put in this script's tag,
// and draws the formulas in each element of class "tex".
window.typeset = (async packed => {
  const bytes = Uint8Array.from(atob(packed), letter => letter.charCodeAt(0))
  const unpacked = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))
  const { startup, ...parts } = await new Response(unpacked).json()
  const run = text => document.head.append(Object.assign(document.createElement("script"), { text }))

  // Chromium ignores MathML's bold and blackboard letters, so Unicode's are put in their place.
  const capitalA = { bold: 0x1d400, "bold-italic": 0x1d468, script: 0x1d49c, "double-struck": 0x1d538 }
  const irregular = {
    script: { B: "ℬ", E: "ℰ", F: "ℱ", H: "ℋ", I: "ℐ", L: "ℒ", M: "ℳ", R: "ℛ", e: "ℯ", g: "ℊ", o: "ℴ" },
    "double-struck": { C: "ℂ", H: "ℍ", N: "ℕ", P: "ℙ", Q: "ℚ", R: "ℝ", Z: "ℤ" },
  }
  function restyle(token) {
    const variant = token.getAttribute("mathvariant")
    if (variant.startsWith("bold")) token.style.fontWeight = "bold"
    if (!(variant in capitalA)) return
    token.textContent = token.textContent.replace(/[a-z]/gi, letter => {
      const place = letter.charCodeAt(0) - (letter < "a" ? 65 : 71)
      return irregular[variant]?.[letter] ?? String.fromCodePoint(capitalA[variant] + place)
    })
  }
  function asMathML(formula) {
    const root = (formula.typesetRoot = document.createElement("mjx-container"))
    root.innerHTML = MathJax.startup.toMML(formula.root)
    root.querySelectorAll("[mathvariant]").forEach(restyle)
    // Nor does it show a row that has a tag, so the tag becomes the row's last cell.
    for (const row of root.querySelectorAll("mlabeledtr")) {
      const plain = document.createElementNS(row.namespaceURI, "mtr")
      const [tag, ...cells] = row.children
      plain.append(...cells, tag)
      row.replaceWith(plain)
    }
  }
  function prepare(page) {
    const labels = new Set()
    for (const formula of page.math) {
      // A formula may be on a slide and in its notes, and a label must not be defined twice.
      formula.math = formula.math.replace(/\\label\{.*?\}/g, x => (labels.has(x) ? "" : (labels.add(x), x)))
      // JupyterLab's MathJax 4 breaks a line at \\ outside an environment too.
      const breaks = formula.math.replace(/\\begin\{.*\\end\{/s, "").includes("\\\\")
      if (breaks && formula.display) formula.math = `\\displaylines{${formula.math}\n}`
    }
  }
  const draws = "output/svg" in parts

  await new Promise(ready => {
    window.MathJax = {
      loader: {
        load: Object.keys(parts).filter(name => !name.includes("fonts")),
        paths: { mathjax: "." },
        require: path => run(parts[path.slice("./".length, -".js".length)]),
      },
      tex: {
        packages: { "[-]": draws ? [] : ["bussproofs"] },
        // Markdown doubles the backslash in \( and \[.
        inlineMath: [["$", "$"], ["\\(", "\\)"], ["\\\\(", "\\\\)"]],
        displayMath: [["$$", "$$"], ["\\[", "\\]"], ["\\\\[", "\\\\]"]],
      },
      options: {
        renderActions: {
          prepare: [15, prepare], // After formulas are found, and before they are read.
          ...(draws ? {} : { typeset: [150, page => [...page.math].forEach(asMathML)] }),
        },
      },
      startup: { pageReady: ready },
    }
    run(startup)
  })
  const page = MathJax.startup.document
  page.options.elements = [...document.querySelectorAll(".tex:not(pre *, code *, .tex *)")]
  await MathJax._.mathjax.mathjax.handleRetriesFor(() => page.render())
  for (const formula of draws ? page.math : []) formula.typesetRoot.ariaLabel = formula.math
})(document.currentScript.dataset.mathjax)
