"""Find the names with a Hugging Face token classifier: python use_hugging_face.py FOLDER_OR_HUB_NAME [TEXT]."""

import sys

from bioner import Extractor
from bioner.recognize import HuggingFaceRecognizer

if len(sys.argv) < 2:
    sys.exit(__doc__)
recognizer = HuggingFaceRecognizer(sys.argv[1])
text = sys.argv[2] if len(sys.argv) > 2 else "溫秉和，新竹人。父溫德昌，以製茶為業。"

print([(text[span.start : span.end], span.label) for span in recognizer(text)])
print(Extractor(recognizers=[recognizer])(text).kinship)
