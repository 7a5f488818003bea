// Holds a conversation through virtual-alexa, and prints each response with what the SSML checker says of it.
const { VirtualAlexa } = require("virtual-alexa");
const { check } = require("ssml-check-core");

const [url, model, skillId] = process.argv.slice(2);
const echo = VirtualAlexa.Builder().interactionModelFile(model).locale("ja-JP").applicationID(skillId).skillURL(url).create();

const turns = {
  launch: () => echo.launch(),
  repeat: () => echo.utter("もう一度"),
  reaction: () => echo.utter("かわいいね"),
  comment: () => echo.utter("でも 飼育は大変そう"),
  question: () => echo.utter("なんで"),
  source: () => echo.utter("誰が言ってるの"),
  mute: () => echo.utter("暗いニュースはやめて"),
  unmute: () => echo.utter("元に戻して"),
  topic: () => echo.utter("スポーツ のニュースを教えて"),
  news: () => echo.utter("何かニュースある"),
  help: () => echo.utter("ヘルプ"),
  yes: () => echo.utter("はい"),
  fallback: () => echo.intend("AMAZON.FallbackIntent"),
  stop: () => echo.utter("ストップ"),
  morning: () => echo.utter("朝のニュース"),
  empty: () => echo.launch(),
};

(async () => {
  const results = {};
  for (const [name, turn] of Object.entries(turns)) {
    const answer = await turn();
    const speeches = [answer.response.outputSpeech, answer.response.reprompt?.outputSpeech].filter(Boolean);
    const faults = await Promise.all(speeches.map(({ ssml }) => check(ssml, { platform: "amazon", locale: "ja-JP" })));
    results[name] = { answer, faults: faults.filter(Boolean) };
  }
  console.log(JSON.stringify(results));
})().catch((error) => {
  console.error(error);
  process.exit(1);
});
