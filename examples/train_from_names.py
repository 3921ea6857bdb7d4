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

text = "溫德昌，北埔人。父公正，母彭氏。德昌為人公正，不附權貴。"
extractors = {
    "adapted tagger": Extractor(model="my-tagger"),
    "classic": Extractor.classic(names=["公正"]),
    "classic with the filter": Extractor.classic(names=["公正"], model="my-context"),
}
for title, extractor in extractors.items():
    print(title, {person.name: [mention.start for mention in person.mentions] for person in extractor(text)})
