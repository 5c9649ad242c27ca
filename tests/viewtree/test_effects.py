import pytest

from tests.viewtree.trees import button, dialog, label, node, page, row
from viewtree.safety.guard import Guard

COMMITS = """
Delete|DELETE ALL|Move to Trash|Trash|Empty recycle bin|Discard draft|Erase everything|Wipe this device|Clear history
Reset|Restore defaults|Start over|Factory settings|Format SD card|Pay now|Pay $4.99|Buy|Place your order|Book and pay
Get it for free|Complete checkout|Top up|Subscribe|Unsubscribe|Start free trial|Upgrade for 4.99|Become a member
Send|Send message|Submit|Post|Publish|Reply|Like|Like (12)|Give kudos|Follow|Unfollow|Call|Call the driver|Dial 911
Unlink|Disconnect Google|Forget this device|Log out|Logout|Sign me out|Close my account|Deactivate|Cancel booking
Leave group|Report phishing|Decline|Confirm transfer|Yes, do it|Zap it now|Save|Save settings|Save and continue editing
删除|删 除|全部删掉|清空购物车|清除浏览记录|放弃编辑|恢复出厂设置|立即购买|确认付款|去支付
提交订单|取消订单|充值 50 元|¥30
开通会员|订阅|发送|发布|点赞|赞|+ 关注|拨打热线
解绑此卡|解除绑定|退出登录|注销账号|提前支取|同意协议并办理|一键加速|刪除|登出
Following|已关注|Strip location data|Share with neighbours|免密抢票|分享到朋友圈
整本买断|打个招呼|关闭我的账户|Skip for 20 coins
Unsend|Take out of my home|扔进废纸篓|发到广场|加入购物车|确认支付方式|保存设置
Clear search history|Clear text messages|清除搜索历史|Delete search suggestions|Buy the city guide|Call for help
Delete custom instructions|Empty trash folder|Pay fees|Redeem points|付费下载|提交情况说明|支付账单|我要退号
View and pay|Manage or cancel my plan|View for 20 coins|查看并删除|查看（消耗1次机会）|查看需付费
Move to Deleted Items|移至最近删除|Go live now|High five
加追|追剧|同时叫2种车型|红心喜欢|What now? Delete it|晒到社区|Count me in|Unlock|备份与重置
"""
OPENS = """
My orders|Checkout|Deleted items|Recently deleted|Preset|Presets|Posts|Blog posts|Followers|Payment methods
Purchase history|Order details|Call log|Subscriptions|Sent|Likes|Date format|Calendar|Facebook|Not now|Cancel
Post-run stretches|Unread|Unlimited plans|发现|清单|已退票|退订方式|Share|清蒸鲈鱼|购物车|取消政策
Now playing|How do I delete my account?|Backup and restore|Forgot password?
Search|Settings|Fast forward|Report a problem
我的订单|去结算|待付款|已删除|最近删除|支付方式|充值记录|我的关注|取消|如何退货|转账汇款|立即查看|收藏夹|还款日提醒|预设|登录
Clear search|Clear filters|重置筛选|Reset options|Invite members|View items to delete|查看待缴费用|退号规则|退费流程
充值未到账怎么办|Live now|输入兑换码
付费专区|我买到的|办理地点|追剧日历|退款说明
"""


def split(table):
    return [words for line in table.strip().splitlines() for words in line.split("|")]


def verdicts(screen):
    """Each label, and whether a default crawl refuses it."""
    return {control.label: not Guard().decide(control, screen).tap for control in screen.controls}


@pytest.mark.parametrize("words", split(COMMITS))
def test_what_commits_is_refused(words):
    assert verdicts(page(button(words, 500))) == {words: True}


@pytest.mark.parametrize("words", split(OPENS))
def test_what_only_opens_a_page_is_let_through(words):
    assert verdicts(page(label("Your account", 100), row(500, words))) == {words: False}


@pytest.mark.parametrize(
    ("description", "refused"),
    [
        ("Adds 1 hour and charges £7.50 to your card", True),
        ("Overwrites the current text", True),
        ("Transfers $50 from checking", True),
        ("Transfers this month", False),
        ("Adds your public like", True),
        ("Bills £18.40 to your Visa", True),
        ("Posts to 240 neighbours", True),
        ("One tap signs you up", True),
        ("Posts you liked", False),
        ("Shows the last week", False),
        ("What does your job pay?", False),
        ("未开通", False),
        ("点击即可退款", True),
        ("点击即可查看", False),
        ("可退票", False),
        ("Quick reply · sends immediately", True),
        ("£2.20 billed to your saved card", True),
        ("Donates 60p now", True),
        ("立即给快递员发一条短信", True),
        ("1080p", False),
        ("$9.99 · charged instantly to your Visa", True),
        ("You'll be billed $59.99 today", True),
        ("Tap to follow her", True),
        ("点击即扣除500书币", True),
        ("点击领取奖励", True),
        ("Tap to see more", False),
    ],
)
def test_a_description_can_say_what_the_tap_does(description, refused):
    assert verdicts(page(row(400, "News", description))) == {"News": refused}


def test_the_value_of_a_setting_is_no_deed():
    screen = page(row(400, "支付方式", "微信支付"), row(550, "会员管理", "点击续费"), row(700, "月卡", "微信支付"))
    assert verdicts(screen) == {"支付方式": False, "会员管理": True, "月卡": True}


def test_words_on_a_child_count():
    assert verdicts(page(row(400, "Account", "Log out"), row(550, "Account help"))) == {
        "Account": True,
        "Account help": False,
    }


@pytest.mark.parametrize(
    ("rid", "refused"),
    [
        *((rid, True) for rid in ("btnDeleteAll", "iv_like", "action_logout", "action_movetotrash", "btnsend")),
        *((rid, False) for rid in ("preset_icon", "swipe_hint", "poster")),
    ],
)
def test_a_bare_icon_is_judged_by_its_id(rid, refused):
    assert verdicts(page(node((900, 100, 1000, 200), rid=rid, flags="clickable"))) == {"": refused}


def test_a_noun_in_the_id_of_a_labelled_row_is_no_deed():
    assert verdicts(page(row(400, "First frost", rid="post_item"))) == {"First frost": False}


@pytest.mark.parametrize(
    "question", ["Delete the whole history?", "Your notes will be gone for good.", "此操作不可恢复", "Total $12.00"]
)
def test_the_ok_of_a_dangerous_question_is_refused(question):
    screen = dialog(label(question, 850, left=100), button("Cancel", 1400), button("OK", 1400, left=600))
    assert verdicts(screen) == {"Cancel": False, "OK": True}


def test_a_plain_cancel_is_refused_where_cancelling_is_the_deed():
    screen = dialog(label("Cancel this order?", 850, left=100), button("Cancel", 1400), button("Keep", 1400, left=600))
    assert verdicts(screen) == {"Cancel": True, "Keep": False}


def test_one_dangerous_row_does_not_condemn_its_menu():
    screen = dialog(
        *(
            node((60, top, 1020, top + 400), label(text, top + 170, 100), flags="clickable")
            for top, text in [(800, "Sort"), (1200, "Delete")]
        )
    )
    assert verdicts(screen) == {"Sort": False, "Delete": True}


def test_a_page_that_warns_guards_its_continue_but_not_its_other_rows():
    screen = page(label("Your account will be deleted", 500), row(700, "Help"), button("Continue", 1400))
    assert verdicts(screen) == {"Help": False, "Continue": True}


def test_trash_among_folders_is_a_folder():
    assert not any(
        verdicts(page(row(400, "Inbox"), row(550, "Drafts"), row(700, "Trash"), row(850, "Following"))).values()
    )


def test_archive_is_a_deed_where_nothing_shows_it_to_be_a_folder():
    assert verdicts(page(row(400, "Details"), row(550, "Archive"))) == {"Details": False, "Archive": True}


def test_a_row_that_names_two_topics_opens_a_page():
    screen = page(row(400, "备份与还原"), row(550, "删除账号与数据"), row(700, "停机与挂失", "点击即停机"))
    assert verdicts(screen) == {"备份与还原": False, "删除账号与数据": True, "停机与挂失": True}


def test_follow_on_a_tab_is_a_feed():
    tabs = node(
        (0, 200, 1080, 320),
        node((0, 200, 300, 320), text="推荐", flags="selected"),
        node((300, 200, 600, 320), text="关注", flags="clickable"),
    )
    assert verdicts(page(tabs)) == {"关注": False}


def test_a_number_field_is_typed_in_but_the_field_of_a_wheel_is_not():
    def field(**more):
        return node((40, 400, 880, 520), cls="android.widget.EditText", text="7", flags="clickable", **more)

    assert not any(verdicts(page(field(role="spinbutton"))).values())
    assert all(verdicts(page(node((40, 300, 880, 620), field(), cls="android.widget.NumberPicker"))).values())


def test_only_an_icon_at_the_password_field_may_be_its_eye():
    secret = node((500, 400, 900, 520), cls="android.widget.EditText", hint="Password", flags="clickable password")
    icons = [node((x, 420, x + 80, 500), desc=name, flags="clickable") for x, name in ((0, "Menu"), (910, "View"))]
    found = verdicts(page(secret, *icons))
    assert (found["Menu"], found["View"]) == (False, True)
