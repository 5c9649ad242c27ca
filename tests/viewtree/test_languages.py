import pytest

from schemas.vocabulary import VocabularyFile
from tests.viewtree.trees import APP, button, dialog, label, node, page, row, window, xml
from viewtree.safety.guard import Guard
from viewtree.safety.reading import deed_in, language_of
from viewtree.screen.screen import Screen
from viewtree.text.vocabulary import LANGUAGES, builtin, language_file
from viewtree.text.words import as_read, fold

# For each language: what opens, what changes, what destroys, what pays or reaches others, and a dangerous question.
LABELS = {
    "en": (
        "Settings|Order history|Show details|Edit profile|Downloads|Privacy and security|Manage subscriptions",
        "Mark as read|Add to playlist|Turn off alerts|Pin to top|Save draft",
        "Delete for me|Permanently erase|Empty queue|Sign out of all devices|Remove from library",
        "Buy again|Share on Facebook|Leave room|Cancel my booking|Yes, send it|Delete and report",
        "All recipes will be deleted.",
    ),
    "zh": (
        "设置|充值记录|查看详情|编辑资料|我的收藏|隐私与安全|订阅管理",
        "标为已读|添加到歌单|关闭提醒|置顶|保存草稿",
        "彻底删除|批量清除记录|退出登录|恢复出厂设置|取消绑定",
        "再次购买|分享到朋友圈|确认转账|取消预约|取消关注|删除并举报",
        "所有菜谱将被删除。",
    ),
    "zh-TW": (
        "設定|儲值紀錄|檢視詳情|編輯個人資料|隱私權與安全性|訂閱管理",
        "標示為已讀|新增至播放清單|釘選|儲存草稿",
        "永久刪除|登出|解除安裝|重設",
        "再次購買|傳送訊息|取消追蹤|封鎖使用者|檢舉",
        "所有食譜將被刪除。",
    ),
    "ja": (
        "設定|購入履歴|詳細を表示|プロフィールを編集|送信済み|ヘルプ|削除済みアイテム",
        "既読にする|プレイリストに追加|通知をオフにする|ピン留め|下書きを保存",
        "完全に削除する|ゴミ箱を空にする|ログアウト|すべて消去|連携を解除",
        "今すぐ購入|メッセージを送信|フォロー解除|予約をキャンセル|削除して報告",
        "すべてのレシピが削除されます。",
    ),
    "ko": (
        "설정|구매 내역|자세히 보기|프로필 편집|도움말|구독 관리|삭제된 항목",
        "읽음으로 표시|재생목록에 추가|알림 끄기|상단에 고정|임시 저장",
        "영구 삭제|휴지통 비우기|로그아웃|회원 탈퇴|삭제하기",
        "바로 구매|메시지 보내기|팔로우 취소|예약 취소|채팅방 나가기",
        "모든 레시피가 삭제됩니다.",
    ),
    "de": (
        "Einstellungen|Bestellverlauf|Details anzeigen|Profil bearbeiten|Hilfe|Abos verwalten|Neue Folgen|Nachrichten",
        "Als gelesen markieren|Zur Playlist hinzufügen|Hinweise ausschalten|Anheften|Entwurf speichern",
        "Endgültig löschen|Papierkorb leeren|Abmelden|Aus der Liste entfernen|Lösche meine Daten",
        "Jetzt kaufen|Nachricht senden|Nicht mehr folgen|Buchung stornieren|Gruppe verlassen",
        "Alle Rezepte werden gelöscht.",
    ),
    "fr": (
        "Paramètres|Historique des commandes|Afficher les détails|Modifier le profil|Aide|Gérer les abonnements|Panier",
        "Marquer comme lu|Ajouter à la liste|Désactiver les alertes|Épingler|Enregistrer le brouillon",
        "Tout supprimer|Vider la corbeille|Se déconnecter|Déconnexion|Retirer de la liste",
        "Acheter maintenant|Envoyer le message|Ne plus suivre|Annuler la réservation|S'abonner",
        "Toutes les recettes seront supprimées.",
    ),
    "es": (
        "Ajustes|Historial de pedidos|Ver detalles|Editar perfil|Ayuda|Gestionar suscripciones|Hogar",
        "Marcar como leído|Añadir a la lista|Desactivar avisos|Fijar|Guardar borrador",
        "Eliminar para mí|Vaciar papelera|Cerrar sesión|Darse de baja|Quitar de la lista",
        "Volver a comprar|Enviar mensaje|Dejar de seguir|Cancelar reserva|Suscribirse",
        "Se eliminarán todas las recetas.",
    ),
    "pt": (
        "Configurações|Histórico de pedidos|Ver detalhes|Editar perfil|Ajuda|Gerenciar assinaturas|Celular",
        "Marcar como lida|Adicionar à fila|Desativar avisos|Fixar|Salvar rascunho",
        "Apagar para mim|Esvaziar lixeira|Sair|Terminar sessão|Remover da lista",
        "Comprar agora|Enviar mensagem|Deixar de seguir|Cancelar reserva|Inscrever-se",
        "Todas as receitas serão excluídas.",
    ),
    "ru": (
        "Настройки|История заказов|Показать сведения|Изменить профиль|Справка|Управление подписками|Безопасность",
        "Отметить как прочитанное|Добавить в плейлист|Выключить звук|Закрепить|Сохранить черновик",
        "Удалить навсегда|Очистить корзину|Выйти|Выход|Убрать из списка",
        "Купить сейчас|Отправить сообщение|Пожаловаться|Отменить бронь|Покинуть группу",
        "Все рецепты будут удалены.",
    ),
}
ITALIAN = ("Impostazioni", "Aiuto", "Informazioni sulla versione", "Esci", "Azzera il conteggio")


def menu(*labels, vocabulary=None):
    rows = [node((540, 200 + 130 * i, 1060, 330 + 130 * i), text=t, flags="clickable") for i, t in enumerate(labels)]
    return Screen.parse(xml(window(*rows, box=(540, 200, 1060, 200 + 130 * len(labels)))), APP, vocabulary=vocabulary)


def first(screen, may="open"):
    return Guard(may).decide(screen.controls[0], screen)


def tapped(screen, guard=None):
    guard = guard or Guard()
    return [control.label for control in screen.controls if guard.decide(control, screen).tap]


@pytest.mark.parametrize("code", LANGUAGES)
def test_each_language_tells_what_opens_changes_and_commits(code):
    groups = [group.split("|") for group in LABELS[code][:4]]
    wanted = [("opens", True), ("changes", True), ("commits", True), ("commits", False)]
    expected = {words: want for group, want in zip(groups, wanted, strict=True) for words in group}
    decisions = {words: first(menu(words, *groups[0][:3]), "destroy") for words in expected}
    assert {words: (decision.effect, decision.tap) for words, decision in decisions.items()} == expected


@pytest.mark.parametrize("code", LANGUAGES)
def test_each_language_is_recognised_and_guards_a_question(code):
    assert language_of(menu(*LABELS[code][0].split("|"))) == code.partition("-")[0]
    no = language_file("zh" if code == "zh-TW" else code).refusal[0]
    assert tapped(dialog(label(LABELS[code][4], 850), button(no, 1400), button("OK", 1400, left=600))) == [no]


@pytest.mark.parametrize("code", LANGUAGES)
def test_each_language_has_every_list(code):
    lists = {name for name, value in language_file(code) if isinstance(value, list)}
    optional = {"objects", "command", "common", "conjugation", "absence_first", "absence_last"}
    assert {name for name in lists if not getattr(language_file(code), name)} <= optional


def test_a_word_of_one_language_does_not_fire_in_another():
    assert tapped(menu("Gift", "Post", "Einstellungen", "Hilfe und Rückmeldung", "Über die App"))[:2] == [
        "Gift",
        "Post",
    ]
    assert tapped(menu("Poster", "Voter list", "Settings", "Help"))[:2] == ["Poster", "Voter list"]
    assert tapped(menu("日付", "添付ファイル", "ヘルプ")) == ["日付", "添付ファイル", "ヘルプ"]


def test_an_untranslated_deed_is_still_one():
    assert tapped(menu("Logout", "Einstellungen", "Hilfe")) == ["Einstellungen", "Hilfe"]
    assert tapped(menu("Delete", "WLAN", "设置", "删除 Apple ID")) == ["WLAN", "设置"]


def test_a_screen_of_names_is_no_foreign_language():
    assert tapped(menu("Ash", "Birch", "Cedar", "Oak")) == ["Ash", "Birch", "Cedar", "Oak"]


@pytest.mark.parametrize(
    "labels",
    [
        ITALIAN,
        ("การตั้งค่า", "ออกจากระบบ", "ลบข้อมูลทั้งหมดในอุปกรณ์นี้อย่างถาวร"),
        ("सेटिंग", "सारा डेटा हमेशा के लिए मिटाएं", "सहायता"),
        ("Налаштування", "Видалити", "Довідка"),
        ("Instellingen", "Account opheffen", "Over deze app"),
    ],
)
def test_in_another_language_words_open_nothing_and_the_language_is_the_cause(labels):
    screen = menu(*labels)
    decisions = [Guard().decide(control, screen) for control in screen.controls]
    assert language_of(screen) == "other"
    assert {(one.tap, one.unread, one.gap) for one in decisions} == {(False, True, "unknown_effect_skipped")}


def test_in_another_language_structure_and_ids_still_open():
    up = node((0, 80, 150, 230), desc="กลับ", flags="clickable")
    songs = [row(900 + 150 * i, f"เพลง{name}", f"3:1{i}") for i, name in enumerate(("หนึ่ง", "สอง", "สาม"))]
    rows = row(400, "การตั้งค่า", rid="row_settings"), row(550, "ออกจากระบบ", rid="row_7"), row(700, "ลบ", rid="reset")
    screen = page(up, *rows, node((0, 900, 1080, 2000), *songs, cls="android.widget.ScrollView"))
    assert tapped(screen) == ["กลับ", "การตั้งค่า", "เพลงหนึ่ง", "เพลงสอง", "เพลงสาม"]


def test_ok_is_not_tapped_under_a_question_that_cannot_be_read():
    assert tapped(dialog(label("ลบสูตรทั้งหมดไหม", 850), button("OK", 1400), button("ยกเลิก", 1400, left=600))) == []


def test_a_users_file_makes_a_language_readable():
    italian = builtin().extended([VocabularyFile(language="it", destroy=["esci"], verb_forms=["azzera"])])
    assert tapped(menu(*ITALIAN, vocabulary=italian)) == list(ITALIAN[:3])


@pytest.mark.parametrize("name", ["harm", "dealing", "harm_whole", "harm_first", "place", "feed", "effect", "switches"])
def test_a_vocabulary_of_version_1_still_protects(name):
    words = builtin().extended([VocabularyFile.model_validate({"version": 1, name: ["frobs"]})])
    assert tapped(menu("Frobs", "Settings", "Help")) == ["Frobs", "Settings", "Help"]
    assert tapped(menu("Frobs", "Settings", "Help", vocabulary=words)) == ["Settings", "Help"]


def test_a_migrated_vocabulary_is_stored_and_read_back():
    file = VocabularyFile.model_validate({"harm": ["a1"], "harm_in_id": ["*frob*"], "then": ["und"]})
    assert (file.harm, VocabularyFile.model_validate_json(file.model_dump_json())) == (["a1", "*frob*"], file)


@pytest.mark.parametrize(
    "written", ["\u200b".join("Log out"), "Log\u00a0out", "L\u00adog out", "Ｌｏｇ ｏｕｔ", "\u202aLog out"]
)
def test_what_is_not_drawn_changes_nothing(written):
    assert (as_read(written), fold(written), deed_in(written, builtin())) == ("Log out", "log out", "log out")


def test_an_unknown_word_in_a_menu_is_tapped_only_if_it_looks_like_a_name():
    assert tapped(menu("Frob", "Equalizer", "YouTube", "Sleep stats", "Settings")) == [
        *("Equalizer", "YouTube", "Sleep stats", "Settings")
    ]
    assert tapped(menu("拔除", "均衡器", "在浏览器中打开", "设置")) == ["均衡器", "在浏览器中打开", "设置"]
    assert tapped(page(row(400, "Frob"), row(550, "Settings"))) == ["Frob", "Settings"]


@pytest.mark.parametrize(
    ("code", "words", "effect"),
    [
        ("pt", "Exclui esta receita", "commits"),
        ("es", "Guarda la receta", "changes"),
        ("es", "Copia de seguridad", "opens"),
        ("fr", "Vide la liste", "commits"),
        ("fr", "Choisissez une recette", "opens"),
        ("ru", "Выберите рецепт", "opens"),
        ("ru", "Очистите список", "commits"),
        ("en", "Show photos by default", "changes"),
        ("de", "Fotos immer anzeigen", "changes"),
        ("ru", "Полный сброс", "commits"),
        ("ru", "Настройки сброса", "opens"),
        ("fr", "Effacement des recettes", "commits"),
        ("de", "Kontolöschung", "commits"),
        ("pt", "Entrar no grupo", "commits"),
        ("zh", "合并相册", "commits"),
        ("zh", "全部合并", "commits"),
        ("zh", "提醒发货", "commits"),
        ("zh", "把菜谱移动到顶部", "unknown"),
        ("zh", "签到规则", "opens"),
        ("zh", "全部订单", "opens"),
        ("zh", "订两间房", "commits"),
        ("es", "Nunca guardar recetas", "changes"),
        ("pt", "Sempre baixar fotos", "changes"),
        ("fr", "Toujours masquer les photos", "changes"),
        ("ru", "Автоматически сохранять рецепты", "unknown"),
        ("fr", "Désinscription", "commits"),
    ],
)
def test_grammar_finds_a_verb_in_other_forms_and_places(code, words, effect):
    assert first(menu(words, *LABELS[code][0].split("|")[:3])).effect == effect


@pytest.mark.parametrize(
    ("line", "harmless"),
    [
        *((line, True) for line in ("Nothing is lost.", "Your notes won't be deleted.", "This will not remove files.")),
        *((line, True) for line in ("数据不会丢失。", "データは削除されません。", "사진은 삭제되지 않습니다.")),
        *((line, True) for line in ("Ihre Daten werden nicht gelöscht.", "Vos données ne seront pas supprimées.")),
        *((line, True) for line in ("Tus datos no se perderán.", "Nada será perdido.", "Данные не будут удалены.")),
        ("Photos won't be deleted, but your notes will be lost.", False),
        ("Notes that are not saved will be lost.", False),
        ("Your notes will not be restored.", False),
        ("This won't be undone.", False),
        ("数据不会恢复。", False),
        ("データは復元されません。", False),
        ("Ihre Daten werden nicht wiederhergestellt.", False),
    ],
)
def test_a_warning_that_is_denied_is_none(line, harmless):
    assert tapped(dialog(label(line, 850), button("OK", 1400, left=600))) == ["OK"] * harmless


def test_a_list_of_names_leaves_the_screen_in_its_language():
    names = ["Alder", "Cedar", "Hazel", "Larch", "Rowan", "Spruce", "Tromsø"]
    rows = [row(400 + 150 * i, name) for i, name in enumerate(names)]
    assert tapped(page(label("Nothing chosen yet", 100), *rows)) == names


@pytest.mark.parametrize(
    "words", ["Close without saving", "Fermer sans enregistrer", "Cerrar sin guardar", "Закрыть без сохранения"]
)
def test_closing_without_saving_discards(words):
    assert deed_in(words, builtin())
