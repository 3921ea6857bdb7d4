"""With no labels, only raw biographies and an index of some of their names: adapt the tagger, and train a filter."""

from pathlib import Path

from bioner import Extractor
from bioner.read import read_names
from bioner.training import adapt_tagger, train_context

HERE = Path(__file__).parent

texts = [file.read_text("utf-8") for file in sorted((HERE / "biographies").glob("*.txt"))]
names = read_names(HERE / "index.txt")
adapt_tagger(texts, names, "my-tagger")
train_context(texts, names, "my-context")

text = "鍾啟明，竹東人。父鍾德昌，母彭氏。少時家貧，常懷大志，後官至黃門。"
adapted, classic = Extractor(model="my-tagger")(text), Extractor.classic(model="my-context")(text)
print("adapted tagger:", [person.name for person in adapted])
print("classic:", [person.name for person in classic])
print("dropped for their context:", [dropped.text for dropped in classic.dropped if dropped.stage == "context"])
