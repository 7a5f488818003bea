"""The one place that puts the parts together. Heavy libraries load only in the function that needs them."""
