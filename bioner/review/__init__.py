"""Check an archive in a spreadsheet, keep the corrections, and measure the models against them."""

from bioner.review.decisions import read_review
from bioner.review.sample import Accuracy, Estimate, accuracy, write_labels
from bioner.review.workbook import write_review

__all__ = ["Accuracy", "Estimate", "accuracy", "read_review", "write_labels", "write_review"]
