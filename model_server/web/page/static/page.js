// The page works without this. It adds the listen buttons, and a voice where Alexa's own would speak.
for (const button of document.querySelectorAll("[data-pronounce]")) {
  button.addEventListener("click", () => {
    const text = button.dataset.pronounce || button.form.kana.value || button.form.word.value;
    const player = document.getElementById("pronunciation");
    player.src = `pronounce?${new URLSearchParams({ text })}`;
    player.play();
  });
}

const unvoiced = document.querySelector("[data-speak]");
if (unvoiced && window.speechSynthesis) {
  const speak = () => {
    // A browser's online voices would send the text away.
    const voice = speechSynthesis.getVoices().find((one) => one.localService && one.lang.startsWith(document.documentElement.lang));
    if (!voice) return;
    speechSynthesis.onvoiceschanged = null;
    speechSynthesis.cancel();
    speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(unvoiced.dataset.speak), { voice }));
  };
  speechSynthesis.onvoiceschanged = speak;
  speak();
}
