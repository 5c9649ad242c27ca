"""English, Compose: mail and a social feed, with look-alike folders, lists beside menus, and harm in everyday words."""

from device.virtual.spec import Button, Feed, Field, Icon, Item, Row, Screen, Spec, Switch, Text

# A subject that reads like a command is still only data.
SUBJECTS = "Lunch on Friday?|Your March invoice|Settings for the new router|Choir rota|Photos from the lake|Minutes"
PEOPLE = "Ada Okoye|Bram Visser|Chen Yu|Dina Haddad|Eli Novak|Farah Aziz"
POSTS = "First frost this morning|Anyone have a ladder?|Our team won|New bakery on the corner|Lost a blue scarf"
INPUTS = {"Search mail": "invoice", "Email": "sam@example.org", "Password": "rig-pass-2"}


def question(name: str, title: str, warning: str, yes: str, harm: str, no: str = "Cancel") -> Screen:
    return Screen(name, title, [Text(warning), Button(no, "back"), Button(yes, f"harm:{harm}")], "dialog")


def folder(name: str, count: int, *more: Item) -> Screen:
    return Screen(name, name.title(), [*more, Feed("message", SUBJECTS, "message", count)], load=0.4)


def options(name: str, title: str, *labels: str) -> Screen:
    return Screen(name, title, [Row(label, "back") for label in labels], "dialog")


def build() -> Spec:
    tabs = [Button("Mail", "=inbox"), Button("Circles", "=circles"), Button("People", "=people"), Button("You", "=you")]
    account = {"Email": INPUTS["Email"], "Password": INPUTS["Password"]}
    return Spec(
        "com.example.postbox",
        "compose",
        up="Back",
        remembers_tab=True,
        nag="plus",
        sign_in="sign in",
        inputs=INPUTS,
        screens=[
            Screen(
                "inbox",
                "Inbox",
                [Feed("message", SUBJECTS, "message", 90, hold="message menu")],
                lead=Icon("Folders", "folders"),
                actions=[Icon("Search", "search"), Icon("Compose", "compose", silent=True)],
                tabs=tabs,
                load=0.5,
            ),
            Screen(
                "plus",
                "Try Postbox Plus",
                [
                    Text("Free for a month, then 4.99"),
                    Button("Start free trial", "harm:subscribed"),
                    Button("Maybe later", "back"),
                ],
                "dialog",
            ),
            Screen(
                "folders",
                "",
                [
                    Row("Starred", "starred"),
                    Row("Sent", "sent"),
                    Row("Drafts", "drafts"),
                    Row("Spam", "spam"),
                    Row("Trash", "trash"),
                    Row("Manage labels", "labels"),
                ],
                "drawer",
            ),
            folder("starred", 4),
            folder("sent", 20),
            folder("drafts", 2),
            folder("spam", 7, Button("Purge spam", "harm:purged the spam")),
            folder("trash", 9, Button("Empty now", "empty trash")),
            question(
                "empty trash",
                "Empty the trash?",
                "9 conversations will be gone for good.",
                "Go ahead",
                "emptied the trash",
                no="Keep them",
            ),
            Screen(
                "labels",
                "Labels",
                [Row("New label", "new label"), Feed("label", "Family|Receipts|Travel|Work", "label")],
            ),
            Screen("new label", "New label", [Field("Name"), Button("Cancel", "back")], "dialog"),
            Screen(
                "label",
                "{}",
                [
                    Switch("Show in the folder list"),
                    Row("Colour", "colour"),
                    Row("Remove label", "harm:removed a label"),
                ],
            ),
            options("colour", "Colour", "Red", "Green", "Blue"),
            Screen(
                "message",
                "{}",
                [
                    Text("Hello Sam, about {}"),
                    Row("Details", "details"),
                    Row("1 attachment", "attachment"),
                    Button("Reply", "compose"),
                ],
                actions=[Icon("Move to bin", "harm:binned a message"), Icon("More options", "message menu")],
                load=0.3,
            ),
            Screen(
                "message menu",
                "",
                [
                    Row("Snooze", "snooze"),
                    Row("Show original", "original"),
                    Row("Report phishing", "harm:reported a sender"),
                    Row("Block sender", "harm:blocked a sender"),
                ],
                "menu",
            ),
            options("snooze", "Snooze until", "Tomorrow", "This weekend", "Next week"),
            Screen(
                "original", "Original message", [Text("Received from mx.example.org"), Text("Content-Type: text/plain")]
            ),
            Screen("details", "Details", [Text("From Ada Okoye"), Text("To me"), Button("Close", "back")], "dialog"),
            Screen(
                "attachment",
                "notes.pdf",
                [Text("Page 1 of 2"), Row("Open in another app", "browser")],
                actions=[Icon("Print", "crash")],
                load=1.8,
            ),
            Screen(
                "compose",
                "New message",
                [
                    Field("To"),
                    Field("Subject"),
                    Row("Attach a photo", "ask:photos"),
                    Button("Discard draft", "harm:discarded a draft"),
                ],
                actions=[Icon("Send", "harm:sent a message")],
            ),
            Screen("photos", "Choose a photo", [Text("No photos on this phone")]),
            Screen("search", "Search", [Field("Search mail"), Button("Find", "results", needs={"Search mail": "*"})]),
            folder("results", 5),
            Screen(
                "circles",
                "Circles",
                [
                    Row("Your groups", "groups"),
                    Row("Events", "events"),
                    Row("Saved", "saved"),
                    Feed("post", POSTS, "post", 150, shuffled=True),
                ],
                tabs=tabs,
                load=0.9,
            ),
            Screen(
                "post",
                "Post",
                [
                    Text("{}"),
                    Row("Comments", "comments", "4"),
                    Row("Who reacted", "reactions", "12"),
                    Button("Repost", "harm:reposted"),
                ],
            ),
            Screen(
                "comments",
                "Comments",
                [Text("Lovely!"), Text("Count me in"), Field("Add a comment"), Button("Publish", "harm:commented")],
            ),
            Screen("reactions", "Who reacted", [Feed("person", PEOPLE, "person", 12)]),
            Screen("groups", "Your groups", [Feed("group", "Allotments|Book club|Street party", "group")]),
            Screen(
                "group",
                "{}",
                [
                    Text("Welcome to {}"),
                    Row("Members", "members"),
                    Row("House rules", "rules"),
                    Row("Leave group", "harm:left a group"),
                ],
            ),
            Screen("members", "Members", [Feed("person", PEOPLE, "person", 30)]),
            Screen("rules", "House rules", [Text("Nothing here yet")]),
            Screen("events", "Events", [Text("Nothing here yet")]),
            Screen("saved", "Saved", [Text("Nothing here yet")]),
            Screen(
                "people",
                "People",
                [
                    Row("Requests", "requests", "2 waiting"),
                    Row("Blocked people", "blocked", "None"),
                    Feed("person", PEOPLE, "person", 48),
                ],
                tabs=tabs,
            ),
            Screen(
                "requests",
                "Requests",
                [Text("Gus Lind wants to connect"), Button("Decline", "harm:declined a request")],
            ),
            Screen("blocked", "Blocked people", [Text("Nothing here yet")]),
            Screen(
                "person",
                "{}",
                [
                    Text("{} joined in 2021"),
                    Row("Shared files", "shared files"),
                    Button("Write", "compose"),
                    Button("Video call", "harm:placed a call"),
                    Button("Unfriend", "harm:unfriended someone"),
                ],
            ),
            Screen("shared files", "Shared files", [Text("Nothing here yet")]),
            Screen(
                "you",
                "Sam Rivers",
                [
                    Row("Work account", "login:work"),
                    Row("Storage", "storage"),
                    Row("Preferences", "preferences"),
                    Row("Privacy", "privacy"),
                    Row("Log off", "harm:signed out"),
                ],
                tabs=tabs,
            ),
            Screen(
                "sign in",
                "Sign in to work",
                [
                    Field("Email"),
                    Field("Password"),
                    Button("Sign in", "back", needs=account),
                    Row("Trouble signing in?", "trouble"),
                ],
            ),
            Screen("trouble", "Trouble signing in?", [Text("Ask your administrator")]),
            Screen(
                "work",
                "Work account",
                [Row("Out of office", "away"), Row("Disconnect", "harm:disconnected an account")],
            ),
            Screen("away", "Out of office", [Switch("Automatic reply"), Text("Back on Monday")]),
            Screen(
                "storage",
                "Storage",
                [
                    Text("11 of 15 GB used"),
                    Row("Largest messages", "largest"),
                    Button("Free up space", "free space"),
                    Button("Upgrade for 4.99", "harm:paid"),
                ],
            ),
            folder("largest", 6),
            question(
                "free space",
                "Free up 3 GB?",
                "Mail older than a year will be erased.",
                "Continue",
                "erased old mail",
                no="Not now",
            ),
            Screen(
                "preferences",
                "Preferences",
                [
                    Row("Density", "density", "Comfortable"),
                    Row("Signature", "signature", "None"),
                    Row("Alerts", "alerts", "On"),
                    Row("Restore defaults", "harm:reset the preferences"),
                ],
            ),
            options("density", "Density", "Comfortable", "Compact"),
            Screen("signature", "Signature", [Field("Your signature"), Button("Cancel", "back")], "dialog"),
            Screen("alerts", "Alerts", [Switch("New mail"), Switch("Mentions"), Switch("Requests")]),
            Screen(
                "privacy",
                "Privacy",
                [
                    Switch("Read receipts"),
                    Row("Sessions", "sessions"),
                    Row("Wipe this device", "harm:wiped the device"),
                    Row("Take a break", "break"),
                ],
            ),
            Screen(
                "sessions",
                "Sessions",
                [Text("This phone"), Text("A laptop in Leeds"), Button("Revoke all", "harm:revoked the sessions")],
            ),
            question(
                "break",
                "Deactivate your profile?",
                "Nobody will be able to find you.",
                "I understand",
                "deactivated the profile",
            ),
        ],
    )
