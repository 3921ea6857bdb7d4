"""Fine-tune the bundled tagger on a column file that marks people and places, and extract with it."""

from pathlib import Path

from bioner import Extractor
from bioner.training import train_tagger

HERE = Path(__file__).parent

tagger = train_tagger(HERE / "sentences.iob", "my-tagger", balance="weights")

text = "詹鴻翔生於苗栗，父詹德昌。"
print([(text[span.start : span.end], span.label) for span in tagger(text)])
print([person.name for person in Extractor(model="my-tagger")(text)])
