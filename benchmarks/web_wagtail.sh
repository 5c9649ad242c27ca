#!/bin/sh
# Starts a new Wagtail site on loopback, installing it first if need be. Usage: web_wagtail.sh DIR PORT
set -eu
mkdir -p "$1" && cd "$1"
if [ ! -f db.sqlite3 ]; then
  python3 -m venv venv
  venv/bin/pip install --quiet 'wagtail>=7,<8'
  venv/bin/wagtail start cms . >/dev/null
  # Its pages are to ask no other host.
  printf '%s\n' 'WAGTAIL_ENABLE_UPDATE_CHECK = False' 'WAGTAIL_GRAVATAR_PROVIDER_URL = None' >cms/settings/local.py
  venv/bin/python manage.py migrate --verbosity 0
  DJANGO_SUPERUSER_PASSWORD=Thr0waway-pass1 venv/bin/python manage.py createsuperuser --noinput \
    --username tester --email t@example.org
fi
nohup venv/bin/python manage.py runserver --noreload "127.0.0.1:$2" >>server.log 2>&1 &
echo $! >pid
