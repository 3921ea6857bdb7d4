"""The kinds of fault that users report of Chinese name finders, through the default pipeline.

The people to find are in square brackets, and nobody else may be found.
"""

import pytest

from bioner import extract_archive
from bioner.read import Document

CHORES = "晨則灌園，晝則課徒，夕則校書，" * 120

FAULTS = {
    "an everyday word as a given name": "[廖春蘭]，雲林斗六人，少時受雇於布商[蔡國寶]，後自設裁縫店。",
    "a conjunction after a short name": "道光六年，知縣[姚瀛]與紳民合力築城。",
    "a surname character before the name": "本屆學員之中，以甲班[陳麗雲]最為用功。",
    "a name right after a full stop": "是歲颶風，田廬盡毀。[蔡朝陽]捐米三百石，以濟災民。",
    "a short name between an office and a title": "1963年，市教育局[鄧輝]局長視察本校。",
    "a colour as a given name": "這筆土地的業主[蘇紅]於大正九年移居屏東。",
    "places that start with a surname": "[曹啟元]以販鹽為業，往返於羅東、林口之間，後遷居高雄。",
    "a surname that is also a preposition": "[于德昌]任登州知县时，于城东建义仓。",
    "a numeral in a name": "嘉慶年間，墾戶[吳四海]、[張百川]、[李三才]等人合資築陂。",
    "a name after any kind of space": "歷任理事長：\n\u3000\u3000[鄭文雄]\n\t[謝明德]\n\u00a0[郭俊賢]",
    "Japanese names": "[佐久間左馬太]就任總督後，任用[大島久滿次]，又召見技師[八田與一]。",
    "a whole name that is a common noun": "[江山]，廣東梅縣人，咸豐年間來臺。其妻名[黃金]，善治家。",
    "a quantity that starts with a surname": "[邵志刚]曾两次赴京请愿，沿途散发传单万余份。",
    "a surname as a measure word or noun": "[游文彬]收藏的這張琴已有三段裂紋，方法得當仍可修復。",
    "praise that starts with a surname": "[賴文忠]為人公正，性情溫和，行事嚴謹，素有高名。",
    "Traditional function words": "[邱阿福]起初替人放牛，然後學做木工，於是漸有積蓄。",
    "a dot in a transliterated name": "[约瑟夫·洛克]于1922年抵达云南，曾与[乔治·福雷斯特]通信。",
    "a minority name": "[阿不都·热合曼]曾任县长，与[买买提·艾力]一同兴修水利。",
    "a character outside the basic block": "知府[王䥽]到任後，其弟[王𤩽]亦來依之。",
    "a lineage or a dynasty and reign": "该村于清康熙年间立村，原有韩姓、崔姓十余户，后有[崔继先]考中进士。",
    "a shop with its owner's name": "[郭長興]，鹿港人，二十五歲創立郭長興商號，經營米穀。",
    "a run of spaces": "卷五    列傳\n\n    .    \n[施文炳]，彰化人，工詩。     \n",
    "a name that opens the text": "[方秋雨]因病辞职，不久回到家乡。",
    "wide spaces": "整理：　[葉淑貞]　（口述紀錄）\n受訪者　[羅文龍]　生於 1921 年，父　[羅阿海]。",
    "one very long sentence": f"[陶守仁]，世居南鄉，{CHORES}同邑[袁紹祖]聞而慕之，{CHORES}卒後門人[彭兆熊]為之立傳",
    "Latin letters before a name": "2001年，集团CTO[冯建军]与COO[韩晓燕]先后离职。",
    "characters that conversion rewrites": "[余乾德]，乾隆年間生員，與兄[余昇德]同建書院。",
    "unusual symbols": "㈢\u3000[詹德福]，生於１９１１年……⑷\u3000其妻[呂秀鳳]，曾任教員(^_^)ﾉ",
    "straight quotation marks": '大家口中的"[秦守义]"正是这座桥的捐建人，桥头"永安"二字至今尚存。',
}


@pytest.mark.parametrize("kind", FAULTS)
def test_fault(default_extractor, marked, kind):
    text, spans = marked(FAULTS[kind])
    biography = default_extractor(text)
    assert [person.name for person in biography] == [text[span.start : span.end] for span in spans]
    assert [person.mentions[0].start for person in biography] == [span.start for span in spans]


def test_listed_names_reach_every_worker():
    names = ["斗肉大箸", "加已吓"]
    documents = [Document(str(number), f"第{number}號契內，土目斗肉大箸與白番加已吓畫押。") for number in range(4)]
    one, two = (extract_archive(documents, names=names, fast=True, workers=count)["mentions"] for count in (1, 2))
    assert [text for text in two["text"] if text in names] == names * 4
    assert one.equals(two)
