"""The assistant's tools: two that read whatever the schema offers, and a short list that write."""
