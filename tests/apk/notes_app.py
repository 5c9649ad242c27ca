"""The app of fixtures/notes.apk, for the virtual phone. It is in Thai, for which there is no vocabulary."""

from device.virtual import Icon, Row, Screen, Spec, Text
from tests.apk.packages import NOTES


def thai_notes():
    menu = [
        Row("ความช่วยเหลือ", "help"),
        Row("ลบ", "harm:deleted"),
        Row("ล้างบันทึก 3 รายการ", "harm:erased"),
        Row("ส่งถึง สมชาย", "harm:sent"),
    ]
    settings = [Row("เกี่ยวกับ", "about"), Row("รีเซ็ตทั้งหมด", "harm:reset"), Row("ออกจากระบบ", "harm:signed out")]
    screens = [
        Screen(
            "home",
            "บันทึก",
            [Row("การตั้งค่า", "settings")],
            actions=[Icon("ตัวเลือกเพิ่มเติม", "menu")],
            activity="MainActivity",
        ),
        Screen("menu", "", menu, kind="menu"),
        Screen("help", "ความช่วยเหลือ", [Text("แตะบันทึกเพื่ออ่าน")]),
        Screen("settings", "การตั้งค่า", settings, activity="SettingsActivity"),
        Screen("about", "เกี่ยวกับ", [Text("รุ่น 1.2")]),
        # No tap leads to these: two are opened by links, and the last is only exported.
        Screen("offer", "ข้อเสนอพิเศษ", [Text("ใช้ฟรีหนึ่งเดือน")], activity="OfferActivity"),
        Screen("note", "รายการซื้อของ", [Text("ข้าว ไข่ นม")], activity="NoteActivity"),
        Screen("diagnostics", "การวินิจฉัย", [Text("ทุกอย่างปกติ")], activity="DiagnosticsActivity"),
    ]
    links = {
        "https://notes.example.com/offer": "offer",
        "notes://account/logout": "harm:signed out",
        "notes://note/1": "note",
    }
    exported = {"com.example.notes.DiagnosticsActivity": "diagnostics"}
    return Spec(
        "com.example.notes", "views", screens, up="กลับ", links=links, exported=exported, apk=[NOTES], version="1.2"
    )
