"""The playground and its JSON API. `burble.web.app.create_app` makes the ASGI application."""
