"""Recognisers propose names. Any function from a text to its spans is one."""

from bioner.recognize.ensemble import Recognizer, Union, Vote
from bioner.recognize.huggingface import HuggingFaceRecognizer
from bioner.recognize.listed import NameList
from bioner.recognize.peers import JiebaRecognizer, StanzaRecognizer
from bioner.recognize.slots import HeadingRecognizer, SlotRecognizer
from bioner.recognize.tagger import Tagger

__all__ = [
    "HeadingRecognizer",
    "HuggingFaceRecognizer",
    "JiebaRecognizer",
    "NameList",
    "Recognizer",
    "SlotRecognizer",
    "StanzaRecognizer",
    "Tagger",
    "Union",
    "Vote",
]
