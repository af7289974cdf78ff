package wording

// NoContent answers a request for content that the input lacks.
const NoContent = "There is no content here. A redacted copy or a recording leaves it out."
