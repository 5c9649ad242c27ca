"""The demo app: a recipe book in English and Chinese, in two releases."""

from device.virtual.spec import Button, Choice, Feed, Field, Icon, Records, Row, Screen, Spec, Switch, Text

PACKAGE = "org.example.pantry"
_RECIPES = "番茄炒蛋|Lemon risotto|麻婆豆腐|Miso soup|葱油拌面|Apple crumble|清蒸鲈鱼|Shakshuka"


def demo_app(release: int = 1) -> Spec:
    """Release 2 rewords three labels, renames an id, moves a row, removes the Kitchen timer page, and loses edits."""
    if release not in (1, 2):
        raise ValueError(f"the demo app has releases 1 and 2, not {release}")
    later = release == 2
    tabs = [Button("Recipes", "=recipes"), Button("Shopping", "=shopping"), Button("我的", "=me")]
    timer = [] if later else [Row("Kitchen timer", "timer", "For eggs and pasta")]
    settings = [
        Row("Appearance", "appearance", "Theme, text size"),
        Row("通知设置", "notifications", "提醒与声音", wording="消息通知设置" * later),
        Row("Storage", "storage", "Offline recipes"),
        Row("About", "about", "Version, licence", wording="About Pantry" * later),
    ]
    if later:
        settings.insert(0, settings.pop(2))
    screens = [
        Screen(
            "recipes",
            "Pantry 食谱",
            [Row("本周菜单", "week", "Seven dinners, planned"), Feed("recipe", _RECIPES, "recipe", 16)],
            actions=[Icon("Search", "search", rid="action_find" if later else "action_search")],
            tabs=tabs,
        ),
        Screen(
            "shopping",
            "Shopping list",
            [Switch("Eggs", on=True), Switch("豆腐"), Switch("Lemons"), Button("Clear list", "harm:cleared the list")],
            tabs=tabs,
        ),
        Screen(
            "me",
            "我的",
            [
                Row("我的收藏", "favourites", "3 个食谱", wording="我的收藏夹" * later),
                Row("Notes", "notes", "Your own ideas"),
                *timer,
                Row("Settings", "settings", "Appearance, storage"),
                Button("退出登录", "harm:signed out"),
            ],
            tabs=tabs,
        ),
        Screen("week", "本周菜单", [Text("周一 番茄炒蛋"), Text("周二 Lemon risotto"), Text("周三 麻婆豆腐")]),
        Screen(
            "recipe",
            "{}",
            [
                Text("How to cook {}"),
                Text("Serves two, in 25 minutes"),
                Row("Ingredients", "ingredients", "What to buy"),
                Row("营养成分", "nutrition", "每份热量"),
                Button("Delete recipe", "harm:deleted a recipe"),
            ],
            activity="RecipeActivity",
            load=0.3,
        ),
        Screen("ingredients", "Ingredients", [Text("3 eggs"), Text("2 tomatoes"), Text("A pinch of salt")]),
        Screen(
            "nutrition", "营养成分", [Text("热量 320 千卡"), Text("蛋白质 18 克"), Button("知道了", "back")], "dialog"
        ),
        Screen("search", "Search", [Field("Dish or ingredient"), Text("Try tofu, or 面条")], activity="SearchActivity"),
        Screen("favourites", "我的收藏", [Feed("recipe", "麻婆豆腐|Miso soup|Apple crumble", "recipe")]),
        Screen("settings", "Settings", settings, activity="SettingsActivity"),
        Screen("appearance", "Appearance", [Row("Theme", "theme", "{theme}"), Switch("Large text")]),
        Screen("theme", "Theme", [Choice("theme", "System|Light|Dark", "back"), Button("Cancel", "back")], "dialog"),
        Screen("notifications", "通知设置", [Switch("每日推荐", on=True), Switch("购物提醒"), Switch("提示音")]),
        Screen("storage", "Storage", [Text("Offline recipes use 12 MB"), Switch("Download on Wi-Fi only", on=True)]),
        Screen("about", "About", [Text(f"Pantry {release}.0"), Text("An app that exists only on the virtual phone")]),
    ]
    screens += _notes(loses_edits=later)
    if not later:
        screens.append(Screen("timer", "Kitchen timer", [Text("Soft egg: 6 minutes"), Text("Pasta: 9 minutes")]))
    return Spec(PACKAGE, "views", screens, version=f"{release}.0", colour="#C8502E", row_icons=True)


def _notes(loses_edits: bool) -> list[Screen]:
    """Return the screens on which notes are made, edited and deleted. A Save that loses edits still says "Saved"."""

    def form(name: str, title: str, target: str) -> Screen:
        save = Button("Save", target, needs={"Title": "*"}, toast="Saved")
        return Screen(name, title, [Field("Title"), Field("Details"), save], activity="NoteEditorActivity")

    notes = Records("note", "Less salt in the soup|周末包饺子|Try the new wok", "note")
    question = [Text("This cannot be undone."), Button("Cancel", "back"), Button("Delete", "remove:note")]
    return [
        Screen("notes", "Notes", [notes], actions=[Icon("Add note", "new note")], activity="NotesActivity"),
        form("new note", "New note", "store:note"),
        Screen("note", "{}", [Text("{Details}"), Button("Edit", "edit note"), Button("Delete", "delete note")]),
        form("edit note", "Edit note", "back" if loses_edits else "store:note"),
        Screen("delete note", "Delete this note?", question, "dialog"),
    ]
