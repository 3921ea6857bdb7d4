"""A person while their mentions are still being gathered."""

from __future__ import annotations

from dataclasses import dataclass, field

from bioner.types import Alias, Mention, Person, Span


@dataclass(eq=False, slots=True)
class Entry:
    """`name` is as the text writes it, and `key` is that folded."""

    name: str
    key: str
    spans: list[Span] = field(default_factory=list)
    aliases: dict[str, Alias] = field(default_factory=dict)  # by folded text
    merged_into: Entry | None = None

    @property
    def itself(self) -> Entry:
        """The entry that now stands for this one."""
        return self.merged_into.itself if self.merged_into else self

    def absorb(self, other: Entry) -> None:
        """Take over `other`'s mentions and aliases."""
        self.spans += other.spans
        self.aliases |= other.aliases
        other.merged_into = self

    def person(self, text: str) -> Person:
        """The finished person, as confident as their best mention and a little more for a second."""
        best, second, *_ = [*sorted((span.confidence for span in self.spans), reverse=True), 0.0, 0.0]
        return Person(
            self.name,
            tuple(Mention(span.start, span.end, text[span.start : span.end]) for span in self.spans),
            tuple(alias for key, alias in self.aliases.items() if key != self.key),
            confidence=best + (1 - best) * second / 2 if self.spans else 1.0,
        )
