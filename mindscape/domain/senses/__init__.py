"""What Mindscape hears from outside: speech, a wearable, mail, chats, calendars and feeds."""
