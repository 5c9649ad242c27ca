"""The words, in Chinese and English, with which a requirement says what a user does and what the app then shows."""

import re
from collections.abc import Iterator
from typing import Literal

from testgen.names import MapNames

Verb = Literal[
    "launch",
    "unclear",
    "sign_in",
    "wait",
    "back",
    "enter",
    "hold",
    "tap",
    "type",
    "search",
    "on",
    "off",
    "go",
    "hides",
    "shows",
]
NAME = "[\ue000-\uf8ff]"  # stands for one quoted name


def _either(chinese: str, english: str) -> str:
    return rf"(?:{chinese}|(?<![a-z'])(?:{english})(?![a-z']))"


_SHOW_ZH = "显示|展示|呈现|出现|看到|看见|见到|列出|包含|包括|含有|提供|存在|提示|询问|弹出(?!的)"
_SHOW_EN = (
    "show(?:s|ing)?|display(?:s|ing)?|sees?|contain(?:s|ing)?|includ(?:es?|ing)|lists|listing"
    "|offers?|offering|(?:has|have)(?! \\w+ed\\b)"
    "|(?:(?<=shall )|(?<=should )|(?<=must )|(?<=will ))list|links to|asks?|asking|warns?|provides?"
    "|presents|reveals?|says?|saying|reads?|there (?:is|are)|there (?:should|must) be"
)
_PHRASES: dict[Verb, str] = {
    "launch": _either(
        "重启|重新(?:启动|打开)|冷?启动", "(?:re)?launch(?:es|ed|ing)?|restart(?:s|ing)?|reopens?|starts?(?= the app)"
    ),
    # Gestures and conditions that a scenario cannot bring about.
    "unclear": _either(
        "向?[左右]滑动?|下拉(?=刷新)|滑动删除|拖[动拽]|双[击指]|摇一摇|旋转|横屏|断[开网]",
        "(?:swip(?:es?|ing)|pull(?:s|ing)?)(?! (?:up|down)$| (?:up|down) (?:until|to (?!refresh)))|drag(?:s|ging)?"
        "|pinch(?:es|ing)?|shak(?:es?|ing)|rotat(?:es?|ing)|double[- ](?:tap|click)\\w*|disconnects?",
    ),
    "sign_in": _either(
        "登录(?=后|成功|系统|$)", "(?:sign|log)(?:s|ged|ed|ging|ing)? ?in(?:to)?(?= as| with| to| the|$)"
    ),
    "wait": _either(
        "等待|(?:向?[上下]滑动?|滑动|滚动)(?!刷新|删除)|找到",
        "waits?|scroll(?:s|ing)?|swipes? (?:up|down)(?! to refresh)|finds?|locates?",
    ),
    "back": _either(
        "按下?(?:系统|物理)?返回键?|返回(?:上一[页级]|$)|后退",
        "(?:go(?:es|ing)?|navigat(?:es?|ing)) back(?! to)|press(?:es|ing)? (?:the )?(?:system )?back",
    ),
    "enter": _either("按?下?回车键?", "(?:press(?:es|ing)?|hits?) (?:the )?(?:enter|return)"),
    "hold": _either("长按", "long[- ]?(?:press|tap|click)(?:e?s|ing)?|press(?:es)? and holds?"),
    "on": _either("开启|启用|勾选", "(?:turn|switch|toggle)(?:e?s|ing)? on|enabl(?:es?|ing)|ticks?"),
    "off": _either(
        "关闭|关掉|禁用|取消勾选",
        "(?:turn|switch|toggle)(?:e?s|ing)? off|disabl(?:es?|ing)|un(?:tick|check)s?|close|dismiss",
    ),
    "go": _either(
        "切换?[到至]|进入到?|打开|前往|访问|来到|转到|查看|浏览(?!器)|返回[到至]?|回到|退回到?",
        "(?:go(?:es|ing)?|navigat(?:es?|ing)|switch(?:es|ing)?|returns?|browses?|heads?)(?: back)? (?:in)?to"
        "|open(?:s|ed|ing)?|visit(?:s|ing)?|views?|reach(?:es)?",
    ),
    "tap": _either(
        "点击|单击|点按|轻触|轻点|点开|点选|点一下|按下|选择(?![框器])|选中|切换|展开|点(?=" + NAME + ")",
        "tap(?:s|ped|ping)?|click(?:s|ed|ing)?|press(?:es|ed|ing)?|select(?:s|ing)?|choos(?:es?|ing)|picks?|hits?"
        "|touch(?:es)?|follows?|toggles?|expands?",
    ),
    "type": _either("输入(?!框)|填写|填入|键入", "typ(?:es?|ing)|enter(?:s|ing)?|fill(?:s|ing)?(?: in| out)?"),
    "search": _either(f"搜索(?=(?:关键[词字])?{NAME})", "search(?:es|ing)? for"),
    "hides": _either(
        f"(?:不|没有?|未)(?:再|会|应该?|能)*(?:{_SHOW_ZH})|看不到|隐藏|没有",
        rf"(?:not|never|no longer|\w+n't|cannot) (?:{_SHOW_EN})|(?:{_SHOW_EN}) no|hides",
    ),
    "shows": _either(
        f"{_SHOW_ZH}|跳转[到至]?|停留在|标题[为是]|(?<![不输入])[为是](?={NAME})|可见|(?<![所没只含])有(?!效)",
        f"{_SHOW_EN}|(?:title|heading) is|(?:is|be)(?= {NAME})|titled"
        f"|(?:lands?|stays?|remains?|arrives?|ends? up) (?:on|at|in)|leads? to"
        "|(?:taken|redirected|brought|sent|returned|redirects)(?: back)? to"
        "|(?:takes?|brings?) (?:me|you|them|the user)(?: back)? to"
        "|brings? up|expects?",
    ),
}
VERB = re.compile("|".join(f"(?P<{verb}>{phrase})" for verb, phrase in _PHRASES.items()), re.I)
ACTION = re.compile("|".join(_PHRASES[verb] for verb in ("hold", "go", "tap", "type", "on", "back")), re.I)

_IS = (
    r"(?:(?:should|must|shall|will|to|can) )?(?:(?:is|are|be|gets?|becomes?|remains?|stays?) )?"
    r"(?:now |still |also |all |both )?"
)
_NOT = r"(?:(?:is|are|should|must|does|do|will)(?: not|n't| no longer)|no longer) (?:be )?"
_SEEN = "shown|displayed|visible|listed|present|available|offered|seen|appears?|exists?"
# What follows a name, to say how it must be. A place may follow it.
_STATES = {
    "hides": _either(
        "消失|不可见|不再?(?:显示|存在|出现)|被?隐藏", f"{_NOT}(?:{_SEEN})|{_IS}(?:hidden|gone|absent|disappears?)"
    ),
    "off": _either(
        "(?:默认|[变显示]*[为是]|处于|呈|已)(?:关闭?|未选中|未勾选)(?:状态)?|未被?(?:选中|勾选)",
        r"(?:is|are|be) (?:now |turned |switched )?(?:off|unchecked|unticked|not checked)(?: by default)?",
    ),
    "on": _either(
        "(?:默认|[变显示]*[为是]|处于|呈|已|被)(?:开启?|打开|选中|勾选)(?:状态)?|高亮",
        r"(?:is|are|be) (?:now |turned |switched )?(?:on|checked|ticked|selected|highlighted)(?: by default)?",
    ),
    "closed": _either("(?:自动|被)?(?:关闭|收起)", f"{_IS}(?:closes?|closed|dismissed)"),
    "shows": _either(
        "被?(?:正常|成功|正确)?(?:显示|展示|出现|弹出|打开|可见|存在|加载)(?:出来|正常|成功|正确)?",
        f"{_IS}(?:{_SEEN}|opens?|opened|loads?|loaded|shows(?: up)?|(?:pops?|comes?) up|slides (?:in|out))"
        "|(?<=[\ue000-\uf8ff] )(?:is|are|should be)(?= (?:in|on) )",
    ),
}
STATE = re.compile(
    "(?<=[^ ]) ?(?:" + "|".join(f"(?P<{state}>{phrase})" for state, phrase in _STATES.items()) + ")"
    "(?: again| correctly| successfully| normally)?(?P<where> (?:on|in|at|under|as|to|for) .+)?$",
    re.I,
)
LAYER_NOUN = _either(
    "对话框|选择框|确认框|提示框|弹窗|弹框|弹层|面板|浮层|菜单|抽屉|侧边栏",
    "dialog(?:ue)?|pop-?up|sheet|menu|drawer|modal|panel|confirmation|picker",
)
PAGE_NOUN = f"(?:{LAYER_NOUN}|{_either('页面|界面|页|窗口', 'page|screen|window|view|form')})"
CONTROL_NOUN = _either(
    "按钮|按键|入口|图标|选项卡|选项|标签页?|菜单项|开关|链接|输入框|文本框|复选框|框|文案|提示语|文字|文本|字样|标题|字段|功能|栏目|项|列(?!表)",
    "(?:button|link|icon|option|tab|item|row|switch|toggle|checkbox|field|box|text|label|title|heading|message|column"
    "|section|line|word|control|header|choice"
    "|hint|placeholder|question|empty state)s?|entry|entries|checkboxes|switches",
)
REGION = _either("列表|区域?|模块|栏|导航|表格", "list|area|bar|toolbar|sidebar|navigation|table|footer|section|feed")
# Words that say nothing about which control or page is meant.
FILLER = re.compile(
    _either(
        "用户|系统|应用程序|应用|客户端|软件|当前|此时|这时|应该|应当|可以|能够|需要|必须|自动|正常|正确|成功|依次|分别|再次|重新|直接|"
        "立即|随后|然后|之后|以后|首先|最后|继续|仍然|同时|以下|如下|以上|其中|对应|相应|内容|信息|一个|一下|[两二三四五六几多][个项种条]?|"
        "[左右][上下]角|[顶底中]部|[上下]方|[左右]侧|[底顶]栏|导航栏|工具栏|标题栏|标签栏|屏幕|弹出的|验证|检查|是否|确认|观察|toast|"
        "[我应可能会将要需须的了中里上下内时后再也都均还仍并且则即就等该其个到至为是在从于]",
        r"the|an?|i|i'm|we|you|they|he|she|it|its|their|my|this|that|which|these|user|customer|shopper|visitor|tester|admin"
        "|system|app|application|site|browser|should|must|shall|will|can|able|to|be|is|are|am|then|now|also|again|still"
        "|first|next|finally|when|after|once|and|but|both|all|following|correctly|successfully|on|in|at|of|from|for|with"
        "|top|bottom|left|right|upper|lower|corner|toolbar|sidebar|bar|navigation|named|called|labell?ed|verify|check|confirm"
        "|ensure|make sure|observe|two|three|four|five|do|does|there|new|current|its own|as",
    )
    + f"|{PAGE_NOUN}|{CONTROL_NOUN}|[\\W_]",
    re.I,
)
# Between clauses. After one of the group `list`, a bare name takes the verb of the clause before.
SEPARATOR = re.compile(
    rf"(?P<path>\s*(?:-+>|=>|[→>＞›»➔➡⇒])\s*|\s/\s"
    rf"|(?<=[\u4e00-\u9fff\ue000-\uf8ff])[-—/](?=[\u4e00-\u9fff\ue000-\uf8ff]))"
    r"|(?P<list>、|以及|[和与及]|,? (?:and|as well as|along with|together with|plus)(?: then)? | & )"
    rf"|[，,:：(（)）]|\s[—–-]\s|然后|并且|并|且|接着|之?后(?![退台])"
    rf"|,? (?:then|but|which|where|so that) |(?<={NAME}) (?=(?:the|I) )",
    re.I,
)
SENTENCE_END = re.compile(r"[。；;！!？?]|\.(?=\s|$)")
CONDITION = re.compile(_either("如果|若|否则|除非|或者?", "if|unless|otherwise|either|or"), re.I)
ANY_ITEM = re.compile(
    _either("任[一意何]|某|第一[个条项件篇首行张]|一[个条项件篇首行张]|随机", "any|an?|one of|(?:the )?first|some"),
    re.I,
)
DETAILS = re.compile(_either("详情|明细", "details?") + "$", re.I)
START_PAGE = re.compile(_either("首页|主页|主界面", "home(?:page)?|main|start|landing|index|dashboard"), re.I)
APP = re.compile(
    _either("应用|软件|客户端|程序|网站|系统|后台", "app|application|(?:web)?site") + r"\s*$|https?://", re.I
)
SIGNED_OUT = re.compile(
    _either("[未没]有?登[录陆]|游客", "(?:sign|logg)ed out|not (?:sign|logg)ed in|guest|anonymous"), re.I
)
SIGNED_IN = re.compile(_either("已经?登[录陆]|登[录陆](?:状态|后)", "(?:sign|logg)ed[- ](?:in(?:to)?|on)"), re.I)
PURPOSE = re.compile(
    _either(
        "希望|想|为了|用于|允许|支持|可以|能够|方便|验证|本", "wants?|needs?|so that|allows?|lets|can|able to|this"
    ),
    re.I,
)
# What every run checks, or brings about, anyway.
ALWAYS = re.compile(
    _either(
        "(?:不会?|无|没有|未)(?:发生|出现)?(?:崩溃|闪退)|已经?(?:安装|启动|打开)",
        r"(?:not|no|without|never|\w+n't) crash\w*|(?:is|been) (?:installed|running|launched|started)",
    ),
    re.I,
)
RESULT = re.compile(
    f"{_PHRASES['shows']}|{_PHRASES['hides']}|预期|期望|[，,后]进入"
    f"|{_either('应', f'{_SEEN}|opens|should|then|expected')}",
    re.I,
)
QUOTED = re.compile(
    r"\*\*(\S.*?)\*\*|(?<!\w)__(.+?)__(?!\w)|<(?:b|strong|kbd)>(.+?)</\w+>|`(.+?)`|「(.+?)」|『(.+?)』|【(.+?)】|《(.+?)》"
    r"|«(.+?)»|\[(.+?)\]|(?<![0-9])[“”„\"＂](.+?)[“”\"＂]|(?<![A-Za-z0-9])[‘'](\S.*?)[’'](?![A-Za-z])"
    r"|(?<![A-Za-z0-9*])\*([^\s*].*?)\*|(?<!\w)_([^\s_].*?)_(?!\w)"
)
NOUN = re.compile(rf"\s*(?:{CONTROL_NOUN}|{PAGE_NOUN})$", re.I)
ENDS_AS_PAGE = re.compile(rf"{PAGE_NOUN}[中里上内]?\s*$", re.I)
PLACE = re.compile(
    r"\s*(?:(?:用户|我|系统)?(?:当前|已经?)?(?:在|从|位于|处于)"
    r"|(?:(?:I am|I'm|we are|you are|(?:the )?\w+ is|starting) )?(?:on|in|at|from|under) )",
    re.I,
)


def quoted_in(text: str) -> Iterator[str]:
    """Yield each quoted or bold name. Of one that is both, yield the inner one."""
    for found in QUOTED.finditer(text):
        name = found[found.lastindex or 0].strip()
        yield from list(quoted_in(name)) or [name] * bool(name)


def spelling_of(name: str, names: MapNames) -> str:
    """Return a quoted name as the map has it, which may be without its noun: “设置页面” is 设置. Or else nothing."""
    return next((form for form in (name, NOUN.sub("", name)) if names.has(form)), "")
