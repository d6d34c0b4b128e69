// Files and pasted text, as the server takes them.

// One byte past the limit is enough for the server to say so.
const MOST_BYTES = 5_000_001;

function contentOf(file) {
  return new Promise((done, failed) => {
    const reader = new FileReader();
    reader.onload = () => done({ name: file.name.slice(-200), data: reader.result.split(",")[1] ?? "" });
    reader.onerror = () => failed(new Error(`${file.name} cannot be read.`));
    reader.readAsDataURL(file.slice(0, MOST_BYTES));
  });
}

// `source` is a file input, or a form with pasted text.
export async function filesIn(source) {
  const files = source.files ?? [new File([source.elements.text.value], "Pasted text")];
  try {
    return await Promise.all([...files].map(contentOf));
  } finally {
    if (source.files) source.value = "";
  }
}
