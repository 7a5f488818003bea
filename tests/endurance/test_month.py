"""Two months on an injected clock. History is kept for one, so the second must add nothing."""

import gc
import json
from pathlib import Path

from model_server.languages.corpus import load_corpus
from model_server.store.sweep import sweep
from tests.support import alexa
from tests.support.stand_ins import Voicevox

STORIES_A_DAY = 8


def test_memory_and_disk_stay_flat(household, clock, own_home):
    stories, sizes = iter([one for one in load_corpus("ja") if one.summary][::6]), {}
    with Voicevox() as engine:
        home = household(voice="voicevox", voicevox_url=engine.url)
        home.voice_phrases()
        for day in range(1, 61):
            today = [next(stories) for _ in range(STORIES_A_DAY)]
            home.publish(*({"title": one.title, "text": one.text} for one in today))
            home.keep_up()
            for listener in range(5):
                home.ask(alexa.says("そうなんだ", home.ask(alexa.launch(user=f"{alexa.USER}{listener}"))))
                home.titles(f"{alexa.USER}{listener}")
            engine.spoken.clear()
            clock.advance(days=1)
            sweep(home.desk.database, home.desk.audio, clock(), home.desk.fresh)
            home.desk.database.erase_log()
            gc.collect()
            resident = int(Path("/proc/self/statm").read_text().split()[1]) * 4096
            sizes[day] = resident, sum(path.stat().st_size for path in own_home.rglob("*") if path.is_file())
    print(json.dumps({day: sizes[day] for day in (10, 30, 45, 60)}))
    assert sizes[60][0] < 1.02 * sizes[30][0]
    assert sizes[60][1] < 1.15 * max(sizes[day][1] for day in range(25, 33))
