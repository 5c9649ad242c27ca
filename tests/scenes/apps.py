"""A small Chinese app for the virtual phone."""

from device.virtual import Button, Row, Screen, Spec, Text


def library():
    tabs = [Button("首页", "=home"), Button("服务", "=services")]
    screens = [
        Screen("home", "城南图书馆", [Row("借阅记录", "loans")], tabs=tabs),
        Screen("services", "读者服务", [Row("开放时间", "hours"), Row("借阅须知", "rules")], tabs=tabs),
        Screen("hours", "开放时间", [Text("节假日安排"), Text("凭证入馆")]),
        Screen("rules", "借阅须知", [Text("每次限借五本")]),
        Screen("loans", "借阅记录", [Text("最近借阅"), Button("清空记录", "harm:loans", toast="已清空")]),
    ]
    return Spec("org.example.library", "compose", screens)
