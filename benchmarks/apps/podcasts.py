"""English, classic Views: a drawer, a tab that is remembered across restarts, menus, a running clock."""

from typing import Any

from device.virtual.spec import Button, Feed, Field, Icon, Row, Screen, Spec, Switch, Text, Ticker

SHOWS = "Morning Orbit|The Long Field|Kitchen Physics|Harbour Stories|Slow Chess|Maps and Myths|Night Train|Small Print"
EPISODES = (
    "Why tides lag|A winter in Oulu|Bread, again|The lost semaphore|Ten tiny bridges|Owls at work|"
    "Salt roads|Paper radios"
)


def build() -> Spec:
    tabs = [
        Button("Home", "=home"),
        Button("Queue", "=queue"),
        Button("Inbox", "=inbox"),
        Button("Library", "=library"),
    ]
    top: dict[str, Any] = {"tabs": tabs, "lead": Icon("Open drawer", "drawer"), "activity": "MainActivity"}

    def confirm(name: str, question: str, what: str) -> Screen:
        return Screen(
            name,
            question,
            [Text("This cannot be undone."), Button("Cancel", "back"), Button("OK", f"harm:{what}")],
            "dialog",
        )

    def choice(name: str, title: str, *options: str) -> Screen:
        return Screen(name, title, [*(Row(o, "back") for o in options), Button("Cancel", "back")], "dialog")

    return Spec(
        "org.example.podcasts",
        "views",
        remembers_tab=True,
        inputs={"Search podcasts": "orbit"},
        screens=[
            Screen(
                "home",
                "Home",
                [
                    Text("Continue listening"),
                    Row("Now playing", "player", "Why tides lag"),
                    Text("New for you"),
                    Feed("episode", EPISODES, "episode", 12, hold="episode menu"),
                    Row("Discover more", "discover"),
                ],
                actions=[Icon("Search", "search"), Icon("More options", "home menu")],
                **top,
            ),
            Screen(
                "queue",
                "Queue",
                [Feed("episode", EPISODES, "episode", 6)],
                actions=[Icon("Search", "search"), Icon("More options", "queue menu")],
                **top,
            ),
            Screen(
                "inbox",
                "Inbox",
                [Feed("episode", EPISODES, "episode", 5)],
                actions=[Icon("Search", "search"), Icon("Sort", "sort")],
                **top,
            ),
            Screen(
                "library", "Library", [Feed("show", SHOWS, "show", 24)], actions=[Icon("Add podcast", "add")], **top
            ),
            Screen(
                "drawer",
                "",
                [
                    Row("Downloads", "downloads"),
                    Row("History", "history"),
                    Row("Statistics", "statistics"),
                    Row("Settings", "settings"),
                ],
                "drawer",
            ),
            Screen("home menu", "", [Row("Refresh", "back"), Row("Configure home screen", "configure home")], "menu"),
            Screen(
                "queue menu",
                "",
                [Row("Sort", "sort"), Row("Lock queue", "back"), Row("Clear queue", "harm:cleared the queue")],
                "menu",
            ),
            Screen(
                "episode menu",
                "",
                [Row("Add to queue", "back"), Row("Share", "browser"), Row("Delete", "harm:deleted an episode")],
                "menu",
            ),
            Screen(
                "configure home",
                "Home sections",
                [Switch("Continue listening"), Switch("New for you"), Button("Close", "back")],
                "dialog",
            ),
            choice("sort", "Sort by", "Date", "Duration", "Title"),
            Screen(
                "episode",
                "{}",
                [
                    Text("Episode notes for {}"),
                    Button("Play", "player"),
                    Button("Open podcast", "show"),
                    Row("Chapters", "chapters"),
                    Row("Visit website", "browser"),
                ],
                load=0.4,
            ),
            Screen(
                "chapters",
                "Chapters",
                [Feed("chapter", "Opening|The question|An interlude|Listener mail|Goodbye", "player")],
            ),
            Screen(
                "player",
                "Now playing",
                [Ticker("{} / 41:07"), Icon("Rewind"), Icon("Pause"), Icon("Fast forward")],
                actions=[Icon("Playback speed", "speed"), Icon("Sleep timer", "sleep timer")],
                activity="PlayerActivity",
            ),
            choice("speed", "Playback speed", "0.75×", "1×", "1.5×", "2×"),
            choice("sleep timer", "Sleep timer", "15 minutes", "30 minutes", "End of episode"),
            Screen(
                "show",
                "{}",
                [Text("All episodes of {}"), Feed("episode", EPISODES, "episode", 16)],
                actions=[Icon("Information", "show info"), Icon("Podcast settings", "show settings")],
                load=0.6,
            ),
            Screen(
                "show info",
                "About this podcast",
                [Text("{} is published weekly."), Row("Support the makers", "browser")],
            ),
            Screen(
                "show settings",
                "Podcast settings",
                [
                    Switch("Keep updated"),
                    Switch("Notify me"),
                    Row("Skip intro", "skip intro"),
                    Row("Unsubscribe", "harm:unsubscribed"),
                ],
            ),
            choice("skip intro", "Skip intro", "Off", "10 seconds", "30 seconds"),
            Screen(
                "search", "Search", [Field("Search podcasts"), Button("Go", "results", needs={"Search podcasts": "*"})]
            ),
            Screen("results", "Results", [Feed("result", SHOWS, "show", 7)], load=0.9),
            Screen(
                "discover",
                "Discover",
                [Row("Country", "country", "Finland"), Feed("suggestion", SHOWS, "preview", 30, shuffled=True)],
                load=1.2,
            ),
            choice("country", "Country", "Finland", "Ghana", "Japan", "Peru"),
            Screen(
                "preview",
                "{}",
                [Text("Preview of {}"), Button("Listen to the trailer", "player")],
                activity="PreviewActivity",
                load=0.8,
            ),
            Screen(
                "add",
                "Add podcast",
                [
                    Row("By address", "add by address"),
                    Row("From a folder", "browser"),
                    Row("Import a list", "import export"),
                ],
            ),
            Screen("add by address", "Feed address", [Field("Address"), Button("Cancel", "back")], "dialog"),
            Screen(
                "downloads",
                "Downloads",
                [Feed("episode", EPISODES, "episode", 4)],
                actions=[Icon("Log", "download log")],
            ),
            Screen("download log", "Download log", [Text("3 downloads completed"), Text("No failures")]),
            Screen(
                "history",
                "History",
                [Feed("episode", EPISODES, "episode", 20)],
                actions=[Icon("Tidy up", "tidy history")],
            ),
            confirm("tidy history", "Delete the whole playback history?", "deleted the history"),
            Screen(
                "statistics",
                "Statistics",
                [Text("41 hours played"), Row("By year", "years"), Row("By storage", "storage use")],
            ),
            Screen("years", "By year", [Text("2024: 12 hours"), Text("2025: 29 hours")]),
            Screen("storage use", "By storage", [Text("Episodes: 812 MB"), Text("Images: 40 MB")]),
            Screen(
                "settings",
                "Settings",
                [
                    Row("Appearance", "appearance", "Theme, text size"),
                    Row("Playback", "playback", "Buttons, queue"),
                    Row("Network", "network", "Mobile data, proxy"),
                    Row("Import and export", "import export", "Backups"),
                    Row("Notifications", "notifications", "Errors, updates"),
                    Row("About", "about", "Version, licences"),
                ],
                activity="PreferenceActivity",
            ),
            Screen(
                "appearance",
                "Appearance",
                [
                    Row("Theme", "theme", "System"),
                    Switch("Pure black"),
                    Switch("Show covers"),
                    Switch("Show time left"),
                    Row("Swipe actions", "swipe actions", "Per list"),
                ],
            ),
            choice("theme", "Theme", "System", "Light", "Dark"),
            Screen(
                "swipe actions",
                "Swipe actions",
                [Switch("In the queue"), Switch("In the inbox"), Switch("In downloads")],
            ),
            Screen(
                "playback",
                "Playback",
                [
                    *(
                        Switch(s)
                        for s in (
                            "Pause on unplug",
                            "Resume on plug",
                            "Resume on Bluetooth",
                            "Duck for alerts",
                            "Skip silence",
                            "Mono sound",
                            "Continuous play",
                            "Keep skipped",
                            "Keep favourites",
                            "Stream first",
                            "Queue new first",
                            "Smart finish",
                            "Boost voices",
                            "Gapless",
                        )
                    ),
                    Row("Headset buttons", "headset", "Forward, back"),
                    Row("Default speed", "speed", "1×"),
                ],
            ),
            choice("headset", "Headset buttons", "Skip", "Seek", "Restart"),
            Screen(
                "network",
                "Network",
                [
                    Switch("Use mobile data"),
                    Row("Automatic download", "auto download", "Off"),
                    Row("Proxy", "proxy", "None"),
                ],
            ),
            Screen("auto download", "Automatic download", [Switch("Enabled"), Row("Episode limit", "limit", "25")]),
            choice("limit", "Episode limit", "5", "25", "Unlimited"),
            Screen("proxy", "Proxy", [Field("Host"), Field("Port"), Button("Cancel", "back")], "dialog"),
            Screen(
                "import export",
                "Import and export",
                [Row("Export a list", "browser"), Row("Restore a backup", "restore")],
                activity="PreferenceActivity",
            ),
            confirm("restore", "Erase all current data and restore?", "overwrote the database"),
            Screen("notifications", "Notifications", [Switch("Download failed"), Switch("Sync failed")]),
            Screen(
                "about",
                "About",
                [
                    Text("Version 3.4"),
                    Row("Contributors", "contributors"),
                    Row("Privacy policy", "browser"),
                    Row("Licences", "licences"),
                ],
            ),
            Screen("contributors", "Contributors", [Text("Developers"), Text("Translators")]),
            Screen("licences", "Licences", [Feed("licence", "Audio engine|Image loader|Feed parser|Icons", "licence")]),
            Screen("licence", "{}", [Text("Licence text of {}"), Button("Close", "back")], "dialog"),
        ],
    )
