// The type of every page. Texts arrive as JSON strings, so they are never read as markup.
#let book = json(bytes(sys.inputs.book))
#set document(title: book.title, date: none)
#set text(lang: book.language, top-edge: "baseline", bottom-edge: "baseline", overhang: false)
#show regex("\p{Regional_Indicator}+"): set text(font: "Noto Emoji") // flags, not boxed letters
#let reach = 2000mm // wider than any page, so that no line is broken a second time

#let draw(part) = for line in part.lines {
  let (side, share) = (start: (left, 0), middle: (center, 0.5), end: (right, 1)).at(part.anchor)
  let words = text(
    font: part.fonts,
    weight: part.weight,
    style: if part.italic { "italic" } else { "normal" },
    size: part.size * 1mm,
    tracking: part.tracking * 1mm,
    fill: rgb(part.colour),
    line.text,
  )
  let dx = line.x * 1mm - share * reach
  place(top + left, dx: dx, dy: line.y * 1mm, block(width: reach, align(side, words)))
}

#for leaf in book.leaves {
  page(width: leaf.width * 1mm, height: leaf.height * 1mm, margin: 0pt, fill: none, {
    for part in leaf.texts { draw(part) }
    if leaf.spine != none {
      let turned = rotate(90deg, origin: top + left, block(width: 0pt, height: 0pt, draw(leaf.spine)))
      place(top + left, dx: leaf.width * 0.5mm, turned)
    }
  })
}
