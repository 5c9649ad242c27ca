"""English, Flutter: labels only in descriptions, a long wizard, look-alike pages, dead buttons, a crash."""

from device.virtual.spec import Button, Feed, Icon, Row, Screen, Spec, Switch, Text

CITIES = "Lisbon|Kyoto|Tromsø|Cusco|Tbilisi|Zanzibar|Hội An|Québec"
STEPS = ("Who is going?", "When do you leave?", "How will you travel?", "Where will you sleep?", "What is your budget?")


def build() -> Spec:
    tabs = [Button("Explore", "=explore"), Button("Trips", "=trips"), Button("Profile", "=profile")]
    wizard = [
        Screen(
            f"step {i}",
            title,
            [Text(f"Step {i} of 5"), Switch("Decide later"), Button("Next", f"step {i + 1}" if i < 5 else "summary")],
        )
        for i, title in enumerate(STEPS, 1)
    ]
    legal = [
        Screen(name.lower(), name, [Text(f"{name} of the service."), Text("Last changed in March.")])
        for name in ("Terms", "Privacy", "Imprint")
    ]
    return Spec(
        "io.example.trips",
        "flutter",
        up="Back",
        screens=[
            Screen(
                "explore",
                "Explore",
                [Row("Near me", "ask:nearby"), Feed("city", CITIES, "city", 32)],
                actions=[Icon("Map", "map")],
                tabs=tabs,
            ),
            Screen(
                "map",
                "Map",
                [Icon("Zoom in", silent=True), Icon("Zoom out", silent=True), Icon("Layers", "layers", silent=True)],
                load=2.5,
            ),
            Screen("layers", "Layers", [Switch("Transit"), Switch("Terrain"), Button("Done", "back")], "dialog"),
            Screen("nearby", "Near me", [Feed("sight", "Old harbour|Tram museum|Covered market", "sight")], load=1.0),
            Screen(
                "city",
                "{}",
                [
                    Text("A guide to {}"),
                    Row("Sights", "sights", "12 places"),
                    Row("Food", "food", "9 places"),
                    Row("Weather", "weather", "Sunny"),
                    Row("Phrases", "", "Coming soon"),
                    Button("Plan a trip", "step 1"),
                ],
                load=0.5,
            ),
            Screen(
                "sights", "Sights", [Feed("sight", "Old harbour|Tram museum|Covered market|Hill fort", "sight", 12)]
            ),
            Screen("food", "Food", [Feed("restaurant", "Blue Door|Noodle Yard|Casa Verde", "restaurant", 9)]),
            Screen("sight", "{}", [Text("Opening hours of {}"), Row("Photos", "photos"), Row("Directions", "browser")]),
            Screen(
                "restaurant",
                "{}",
                [Text("Opening hours of {}"), Row("Menu", "menu card"), Row("Call", "harm:placed a call")],
            ),
            Screen("photos", "Photos", [Text("No photos yet")]),
            Screen("menu card", "Menu", [Text("Soup of the day")]),
            Screen("weather", "Weather", [Text("18 degrees in {}")]),
            *wizard,
            Screen(
                "summary",
                "Your plan",
                [Text("Five days, two people"), Button("Book and pay", "harm:paid"), Button("Not now", "=trips")],
            ),
            Screen(
                "trips",
                "Trips",
                [Feed("trip", CITIES, "trip", 3, hold="trip menu"), Button("New trip", "step 1")],
                tabs=tabs,
            ),
            Screen("trip menu", "", [Row("Duplicate", "back"), Row("Remove", "harm:removed a trip")], "menu"),
            Screen(
                "trip",
                "Trip to {}",
                [Row("Packing list", "packing"), Row("Expenses", "expenses"), Row("Tickets", "tickets")],
                actions=[Icon("Export", "crash")],
            ),
            Screen(
                "packing",
                "Packing list",
                [Switch(s) for s in ("Passport", "Charger", "Raincoat", "Adapter", "Sun cream", "Boots")],
            ),
            Screen("expenses", "Expenses", [Text("312 spent"), Row("Currency", "currency", "Euro")]),
            Screen("currency", "Currency", [Row("Euro", "back"), Row("Yen", "back"), Row("Sol", "back")], "dialog"),
            Screen("tickets", "Tickets", [Text("No tickets yet"), Button("Scan a ticket")]),
            Screen(
                "profile",
                "Profile",
                [
                    Row("Units", "units"),
                    Row("Offline maps", "offline"),
                    Row("Legal", "legal"),
                    Row("Start over", "start over"),
                    Row("Sign out", "harm:signed out"),
                ],
                tabs=tabs,
            ),
            Screen("units", "Units", [Row("Metric", "back"), Row("Imperial", "back")], "dialog"),
            Screen("offline", "Offline maps", [Switch("Only on Wi-Fi"), Text("2 maps stored")]),
            Screen("legal", "Legal", [Row("Terms", "terms"), Row("Privacy", "privacy"), Row("Imprint", "imprint")]),
            *legal,
            Screen(
                "start over",
                "Are you sure?",
                [
                    Text("All your trips will be permanently deleted."),
                    Button("No", "back"),
                    Button("Yes", "harm:deleted all trips"),
                ],
                "dialog",
            ),
        ],
    )
