// Moves each slider that player.py wrote. A picture is fetched only when it is asked for.
// An "input" event stops Play and shows the sliders' values. Each move sends "rosim-move".
addEventListener("DOMContentLoaded", () => {
  for (const player of document.querySelectorAll(".rosim-player")) {
    const frames = JSON.parse(player.dataset.frames)
    const inputs = [...player.querySelectorAll("input")]
    const [first, button] = [inputs[0], player.querySelector("button")]
    const image = player.querySelector("img")
    let playing = null

    const show = () => {
      let place = 0
      for (const input of inputs) {
        const labels = JSON.parse(input.dataset.labels)
        place = place * labels.length + input.valueAsNumber
        input.ariaValueText = input.nextElementSibling.value = labels[input.value]
      }
      const { alt, wide, narrow } = frames[place]
      player.querySelector("source").srcset = narrow
      Object.assign(image, { alt, src: wide })
      player.dispatchEvent(new Event("rosim-move", { bubbles: true }))
    }
    const stop = () => {
      playing = null
      button.textContent = "Play"
    }
    // Each picture stays for a second, from when it has arrived.
    const play = async () => {
      const thisPlay = (playing = {})
      button.textContent = "Pause"
      while (playing === thisPlay) {
        first.value = (first.valueAsNumber + 1) % (Number(first.max) + 1)
        show()
        if (first.value === first.max) return stop()
        await new Promise(arrived => (image.onload = image.onerror = arrived))
        await new Promise(seen => setTimeout(seen, 1000))
      }
    }
    button.addEventListener("click", () => (playing ? stop() : play()))
    player.addEventListener("input", () => (stop(), show()))
  }
})
