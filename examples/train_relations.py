"""Train the relation CNN on labels of your own: here, teachers and friends."""

from pathlib import Path

from bioner.training import Schedule, train_relations

HERE = Path(__file__).parent

classifier = train_relations(HERE / "relations.jsonl", "my-relations", schedule=Schedule(epochs=40, batch_size=4))

for text in ("林文德受業於黃子明。", "林文德素與黃子明友善。"):
    other = text.index("黃子明")
    print(text, classifier.classify(text, (0, 3), (other, other + 3)))
