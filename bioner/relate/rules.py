"""The kinship grammar's patterns, over a skeleton, and how far each rule is trusted."""

from __future__ import annotations

from bioner.cues.kin import Kin
from bioner.cues.patterns import pattern

# The share of each rule's ties that the training biographies' labels confirm. Trained relation models know a rule by
# its place here, so a new one goes at the end.
TRUST = {
    "slot": 0.85,  # 父林阿水
    "owned slot": 0.96,  # 劉阿秀之女劉淡梅
    "described": 0.72,  # 父親是近代教育家張武齡
    "listed": 0.79,  # 子瑾、琢
    "ranked": 0.88,  # 子二：長璋，次瑜
    "item": 0.78,  # 子三：霦，蔭生；霖，舉人
    "apposed": 0.68,  # 育有建國、建民二子
    "pronoun": 0.93,  # 吳儼，其婿也
    "predicate": 0.86,  # 為牧師劉阿秀之女
    "made": 0.65,  # 收連好為養女
    "verb": 0.89,  # 娶黃月娥
    "loose verb": 0.3,  # 歸太祖 is no marriage, 歸吳師孟 is
    "mutual": 0.96,  # 與陳夢家結婚
    "far mutual": 0.71,  # 與李守正交往，並於次年結婚
    "folded": 0.73,  # 娶李某之女
}

PLURAL = ("child", "grandchild", "descendant", "sibling", "nephew", "son_in_law", "cousin")  # may head a list
RANKS = {"长": "1", "伯": "1", "大": "1", "次": "2", "仲": "2", "季": "y", "幼": "y", "少": "y", "么": "y"}
RANKED_CODE = pattern("[SDWH][0-9].*")  # one holder only
# What some terms mean when a married woman's life uses them: 事姑林氏.
WIFE_SAYS = {
    "姑": Kin("mother_in_law", "HM"),
    "舅": Kin("father_in_law", "HF"),
    "叔": Kin("sibling_in_law", "HB-"),
    "小叔": Kin("sibling_in_law", "HB-"),
    "小姑": Kin("sibling_in_law", "HZ-"),
}

_PARTS = {
    "copula": "(?:則|就|即|亦|也|分別|依序|依次)?(?:是|為|係|乃|名叫|叫做|叫|名為|名曰|名|諱曰|諱|曰|包括|即|取名為?)",
    "plain": "[^，、。；：！？\n（）@]",
    # A title or a place, but not a phrase with a verb or a preposition in it.
    "title": "[^，、。；：！？\n（）「」《》@與和及跟對向為被給把的在於從是曾以由了"
    "將讓請命令使遣隨率攜偕之其死卒亡喪歿薦事見謂託依後時也皆則]",
    "rank": "(?:其?[長次季幼少仲伯叔]|又次|再次|第?[一二三四五六七八九]|老[大二三四五么]|大的|小的)",
}

SENTENCE = pattern(r"[^。！？\n]*(?:[。！？\n]+|$)")

# Between a term and the name that fills it.
SLOT = pattern(
    r"""(?: (?:{count}[人位名]?|有)?[，：\ （]?{copula}[：\ ]?      # 父諱X; 子二人，曰X
          | {count}[人位名]?[，：\ （]? | (?:{count}人)?有?[：\ ]+    # 子三：X
        )? (?=@)""",
    **_PARTS,
)
DESCRIBED = pattern(
    r"""(?: ，?{copula} (?:{plain}|、){1,32}      # 父親是創立瑞三礦業的X
          | [：、]?{title}{1,14}                  # 兄淮南王X
          | (?:{title}{2,8}、){1,2}{title}{2,8}
        ) (?=@)""",
    **_PARTS,
)
OBJECT = pattern(
    r"(?:了|的是)? (?:(?:{plain}|、){0,26}|{plain}{0,14}，{title}{1,12}(?=@_*[之的]?[長次]?女)) (?=@)", **_PARTS
)
AFTER_COMMA = pattern(r"[，（](?={name}(?:{end}|{and}))")  # 生一子，X。
NAME = pattern("{name}")
NEXT_IN_LIST = pattern(r"\ ?(?<and>{and})\ ?{title}{0,8}(?=@)|[，\ ](?={name}{end})", **_PARTS)
RANKED_ITEM = pattern(r"(?r){edge}(?:(?<rank>{rank})，?(?:{copula}|：)?|曰|即|{and}?{copula}：?)", **_PARTS)
ITEM = pattern("(?r)[；：。][\\ -]*|\\n[\\ -]+")
RANK_BEFORE = pattern(r"(?r){edge}(?:{rank}|餘)[，亦]?", **_PARTS)  # 長適X

# Before a term.
_OF = "(?:夫婦|夫妻|兩人|二人)? (?:所生|生下|所出)? (?<of>[的之])? (?:其中一[個位]|唯一的?|嫡|直系|之)?"
OWNER = pattern("(?r)(?<owner>{name}) {of}", of=_OF)
OWNERS = pattern(
    "(?r)(?<owner>{name}) (?:[和與跟]{plain}{0,12}?|[、及](?={name}[夫的所])) (?<owner>{name}) {of}", of=_OF, **_PARTS
)
LISTED = pattern("(?r)(?:(?<name>{name}){and}){1,12}(?<name>{name})[等兩]?")
ACCOMPANIED = pattern("(?r){name}(?:[與和偕攜跟率同](?:其|[他她]的)?|及其)")
BY = pattern("(?r)[為被由給]{title}{0,12}(?<name>{name})(?:夫婦)?所?", **_PARTS)
VIA = pattern("(?r)[經隨從奉受依賴由與同](?:其|[他她]的)?")  # 經姨母X作媒
LAPSES = pattern("；(?![^；]*@)|，[他她]|(?:，[^，@]*){4}")
BORNE = pattern("(?r)[有生育下誕產]了?|[，：]各有")
TOGETHER = pattern("(?r)(?:[與和跟]{title}{0,8}(?<name>{name})|[兩二]人|夫[妻婦]倆?|他們){plain}{0,8}", **_PARTS)
ASIDE = pattern("(?r)[（/]|{name}，")  # 次子X（妻Y）
PRONOUN = pattern("(?r)其|[他她我]們?的?|[兩二]人的|自己的|[公君]之?|先生的?")
FREE = pattern("(?r){edge}|[與和及同偕攜隨從由以有命令遣率其的之而為事奉依受賜封蔭贈喪把將]")
COUNTED = pattern("(?r)[有生育下共得舉]|[子女男兒]{and}?")  # 育有三子 is three sons
MADE = pattern(
    r"(?r)(?<passive>[被給予與於由])?{title}{0,6}(?<name>{name})(?:收養|收|納|招|立|認)?[為作做當](?:其|他的|她的)?",
    **_PARTS,
)
VERB_OPENS = pattern("(?r){edge}|{name}|[女妹姊姐而既後始初繼再續又乃遂已長次季幼歲笄一二三四五六七八九十]")
BRIDE = pattern("(?r)[女妹姊姐長次季幼歲笄一二三四五六七八九十]，?[而始]?")  # 年十九，歸X
PARTNER = pattern(r"(?r)(?:(?<name>{name}){plain}{0,3})?(?<with>[與和跟同])(?=(?:{plain}|、){0,36}@)", **_PARTS)

# After a term.
ANNOUNCES = pattern(r"(?:{count}人?[。：]|：)[\n\ -]*")  # 子七人。希曾…
COUNTS = pattern("：|{name}、{name}{end}")  # 二女甲、乙 are two daughters
TO_HIM = pattern("[給予與]?(?:他|之)(?:為妻|{end})")
FOLD = pattern("(?:{count}人?)?[，：]?(?:{rank}，?)?[已早皆亦]?", **_PARTS)  # 女二人，長|適X
PREDICATE_ENDS = pattern("之一|也|{end}|{and}|[兼並而]|為")

# Around a name.
ACTS = pattern(
    r"""(?r)(?:{edge}(?<![、（])
    (?:{plain}{0,12}[年月日]|[而但故因乃遂及時初後]|[其之此隨婚]後|[因由]為|由於|然而|後來|當時|其中)?{title}{0,4})""",
    **_PARTS,
)
INTRODUCED = pattern("{name}(?:者?，[字號]|者?，{plain}{1,12}人也?[，。]|，?[襲嗣])|@_+[字號]", **_PARTS)
AFTER_DEATH = pattern("{name}(?:病[故逝]|[過去逝]世|死|歿)[之以]?後")  # 甲病故後，娶乙 is not about 甲
BEARS = pattern("{name}生[子女男]")
FATHERS = pattern("{name}之[長次繼三四五六七]?[子男室]也?{end}")
SURNAME_ONLY = pattern("{name}[家府宅]")
DESCRIBES = pattern("(?r){name}(?:（|[則即也亦]?[是為乃係]){plain}{0,24}", **_PARTS)  # 陳三立（|陳寅恪之父）
SAID_TO_BE = pattern("(?r)[是為乃係]{title}{0,12}", **_PARTS)
ARE = pattern(
    "(?r)(?:(?<name>{name}){and}{title}{0,8}){0,8}(?<name>{name})(?:等人?)?，?[則即亦也皆均都]?[是為乃係]?", **_PARTS
)
DOES_BEAR = pattern("(?r){name}(?:[則亦又再後先共]|為[他其]|於{plain}{2,8}年)?(?:生育?|育|有|誕|產)[有下了]?", **_PARTS)
DOES = pattern("(?r){name}(?:[則亦又再後先初曾]|於{plain}{2,8}年)?", **_PARTS)
