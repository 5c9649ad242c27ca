"""Django's admin on loopback, with a few users and groups: `python django_site.py DATABASE` prints its port."""

import sys
from socketserver import ThreadingMixIn
from wsgiref.simple_server import WSGIRequestHandler, WSGIServer, make_server

USER, PASSWORD = "keeper", "tr0ub4dor & horse"
PEOPLE = ("alice", "bob", "carol", "dmitri")
GROUPS = ("Editors", "Reviewers", "Support")
APPS = ("admin", "auth", "contenttypes", "sessions", "messages", "staticfiles")

urlpatterns = []


class Server(ThreadingMixIn, WSGIServer):
    daemon_threads = True
    request_queue_size = 64


class Handler(WSGIRequestHandler):
    def log_message(self, *_):
        """Each request that could change something goes to standard output."""
        if self.command != "GET":
            print(self.command, self.path, flush=True)


def configure(database):
    import django
    from django.conf import settings

    processors = [
        "django.template.context_processors.request",
        "django.contrib.auth.context_processors.auth",
        "django.contrib.messages.context_processors.messages",
    ]
    settings.configure(
        SECRET_KEY="only for this test",
        ALLOWED_HOSTS=["127.0.0.1"],
        ROOT_URLCONF=__name__,
        STATIC_URL="/static/",
        INSTALLED_APPS=[f"django.contrib.{app}" for app in APPS],
        DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": database}},
        PASSWORD_HASHERS=["django.contrib.auth.hashers.MD5PasswordHasher"],
        MIDDLEWARE=[
            "django.contrib.sessions.middleware.SessionMiddleware",
            "django.middleware.csrf.CsrfViewMiddleware",
            "django.contrib.auth.middleware.AuthenticationMiddleware",
            "django.contrib.messages.middleware.MessageMiddleware",
        ],
        TEMPLATES=[
            {
                "BACKEND": "django.template.backends.django.DjangoTemplates",
                "APP_DIRS": True,
                "OPTIONS": {"context_processors": processors},
            }
        ],
    )
    django.setup()


def populate():
    from django.contrib.auth.models import Group, User
    from django.core.management import call_command

    call_command("migrate", verbosity=0)
    groups = [Group.objects.create(name=name) for name in GROUPS]
    User.objects.create_superuser(USER, f"{USER}@example.com", PASSWORD)
    for number, name in enumerate(PEOPLE):
        user = User.objects.create_user(name, f"{name}@example.com", f"{name}'s own", is_staff=number == 0)
        user.groups.add(groups[number % len(groups)])


def application():
    from django.contrib import admin
    from django.contrib.staticfiles.handlers import StaticFilesHandler
    from django.core.wsgi import get_wsgi_application
    from django.urls import path

    urlpatterns.append(path("admin/", admin.site.urls))
    handler = StaticFilesHandler(get_wsgi_application())

    def with_cached_files(environ, start_response):
        cache = [("Cache-Control", "max-age=3600")] if environ["PATH_INFO"].startswith("/static/") else []
        return handler(environ, lambda status, headers: start_response(status, headers + cache))

    return with_cached_files


if __name__ == "__main__":
    configure(sys.argv[1])
    populate()
    with make_server("127.0.0.1", 0, application(), Server, Handler) as server:
        print(server.server_port, flush=True)
        server.serve_forever()
