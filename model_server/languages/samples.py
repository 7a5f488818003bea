from model_server.languages import ZONES, folder_for
from model_server.news.fetch import read_stories
from model_server.news.story import Story


def sample_stories(lang: str) -> list[Story]:
    """Made-up news, for the time before the first feed."""
    return read_stories(str(folder_for(lang) / "data/samples.jsonl"), ZONES[lang])
