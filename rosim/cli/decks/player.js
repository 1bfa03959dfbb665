// Moves each slider that player.py wrote. A picture is fetched only when it is asked for.
addEventListener("DOMContentLoaded", () => {
  for (const player of document.querySelectorAll(".rosim-player")) {
    const frames = JSON.parse(player.dataset.frames)
    const inputs = [...player.querySelectorAll("input")]
    const [first, button] = [inputs[0], player.querySelector("button")]
    let timer = null

    const show = () => {
      let place = 0
      for (const input of inputs) {
        const labels = JSON.parse(input.dataset.labels)
        place = place * labels.length + input.valueAsNumber
        input.ariaValueText = input.nextElementSibling.value = labels[input.value]
      }
      const { alt, wide, narrow } = frames[place]
      player.querySelector("source").srcset = narrow
      Object.assign(player.querySelector("img"), { alt, src: wide })
    }
    const stop = () => {
      timer = clearInterval(timer)
      button.textContent = "Play"
    }
    const step = () => {
      first.value = (first.valueAsNumber + 1) % (Number(first.max) + 1)
      show()
      if (first.value === first.max) stop()
    }
    button.addEventListener("click", () => {
      if (timer) return stop()
      timer = setInterval(step, 1000)
      button.textContent = "Pause"
      step()
    })
    player.addEventListener("input", () => (stop(), show()))
  }
})
