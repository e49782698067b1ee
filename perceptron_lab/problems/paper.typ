// One version of a paper, or its key. Everything arrives as data, so no text is read as markup.
#let data = json(bytes(sys.inputs.data))
#let name = if data.is_key [Key to version #data.version] else [Version #data.version]
#let rule = 0.5pt + luma(90)

#set document(title: data.title, date: none)
#set text(font: ("Libertinus Serif", "New Computer Modern Math", "DejaVu Sans Mono"), size: 11pt)
#show "·": it => h(0.13em) + it + h(0.13em)
#set par(spacing: 0.9em)
#set page(
  paper: data.page,
  margin: (x: 2cm, top: 2.2cm, bottom: 2cm),
  header: context if counter(page).get().first() > 1 {
    text(9.5pt, grid(columns: (1fr, auto), gutter: 2em, data.title,
      if data.is_key [] else [Name #box(width: 5cm, line(length: 100%, stroke: rule))]))
  },
  footer: context text(9.5pt)[*#name* #h(1fr) Page #counter(page).display("1 of 1", both: true)],
)

#let words(pieces) = pieces.map(((piece, is-variable)) => if is-variable { emph(piece) } else { piece }).join()
#let worth(points) = [#points #if points in ("1", "½") [point] else [points]]
#let figures(svgs, width) = svgs.map(svg => image(bytes(svg), format: "svg", width: width))

// In a table the cell is the box, unless it is for a vector.
#let answer(step, framed) = {
  let in-a-row(gap, ..items) = grid(columns: items.pos().len(), column-gutter: gap, align: horizon, ..items)
  let slot(value) = box(
    width: 1.15cm, height: 0.72cm, stroke: if framed { rule }, align(center + horizon, strong(value)),
  )
  if framed and step.choices.len() > 0 {
    in-a-row(0.4em, text(9pt, if not data.is_key [circle one:]), ..step.choices.map(choice => box(
      inset: 5pt, radius: 50%, stroke: if choice in step.boxes { 1pt }, choice,
    )))
  } else if step.boxes.len() > 1 {
    in-a-row(0.3em, [(], ..step.boxes.map(slot).intersperse[,], [)])
  } else { slot(step.boxes.first()) }
}

#let show-table(part) = {
  let is-step(cell) = type(cell) == dictionary
  let header = part.header.enumerate().map(((k, title)) => {
    let points = part.rows.map(row => row.at(k)).filter(is-step).map(step => step.points)
    strong(words(title)) + if points.len() > 0 {
      linebreak() + text(8.5pt, if points.dedup().len() == 1 [#worth(points.first()) each] else [#points.join(", ") points])
    }
  })
  let has-steps = part.rows.first().any(is-step)
  align(center, table(
    columns: header.len(), align: center + horizon, stroke: rule,
    inset: (x, y) => (x: 9pt, y: if has-steps and y > 0 { 2.5pt } else { 4.5pt }),
    fill: (x, y) => if y == 0 { luma(235) },
    table.header(..header),
    ..part.rows.map(row => row.map(cell => if is-step(cell) { answer(cell, false) } else { words(cell) })).join(),
  ))
}

#let show-part(part) = if "text" in part {
  par(words(part.text))
} else if "figure" in part {
  align(center, stack(dir: ltr, spacing: 1cm, ..figures(part.figure, 6.6cm)))
} else if "header" in part {
  show-table(part)
} else {
  block(above: 0.7em, below: 0.7em, grid(
    columns: (1fr, auto, 1.7cm), gutter: 0.8em, align: (horizon + left, horizon + right, horizon + right),
    words(part.label), answer(part, true), text(8.5pt, worth(part.points)),
  ))
}

// Two narrow tables in a row stand side by side.
#let show-parts(parts) = {
  let is-narrow(part) = part.at("header", default: ()).len() == 2
  while parts.len() > 0 {
    let part = parts.remove(0)
    if is-narrow(part) and parts.len() > 0 and is-narrow(parts.first()) {
      align(center, grid(columns: 2, gutter: 1em, show-table(part), show-table(parts.remove(0))))
    } else { show-part(part) }
  }
}

#grid(columns: (1fr, auto), gutter: 1em, align: bottom, text(19pt, strong(data.title)), text(13pt, name))
#line(length: 100%, stroke: 0.8pt)
#if data.is_key [
  #worth(data.points) in all. A slip costs only once: give the points for each later step that follows
  rightly from it. Where many answers are right, this key has one of them.
] else [
  #v(0.8em)
  #grid(columns: (auto, 2fr, auto, 1fr), gutter: 0.6em, align: bottom,
    [Name], line(length: 100%, stroke: rule), [Student id], line(length: 100%, stroke: rule))
  #v(0.4em)
  There #if data.problems.len() == 1 [is one problem,] else [are #data.problems.len() problems,] for
  #worth(data.points) in all. Fractions and decimals are both welcome. A slip costs only once, so fill in every step.
]

#for (number, problem) in data.problems.enumerate(start: 1) {
  let working = text(9.5pt, problem.working.map(((step, why)) => par(spacing: 0.65em, hanging-indent: 1em)[*#words(step)* #words(why)]).join())
  let question = {
    text(13pt, strong[#number. #words(problem.title)]) + h(1fr) + worth(problem.points)
    block(above: 0.7em, inset: (left: 7pt, y: 2pt), stroke: (left: 1.5pt + luma(150)), text(9.5pt, words(problem.convention)))
    show-parts(problem.blocks)
  }
  block(above: 2.2em, if problem.fits_a_page { block(breakable: false, question) } else {
    layout(room => block(breakable: measure(question, width: room.width).height > room.height, question))
  })
  if data.is_key { grid(columns: (1fr, auto), gutter: 1em, working, stack(..figures(problem.picture, 4.8cm))) }
}
