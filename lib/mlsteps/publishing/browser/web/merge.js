// A three-way merge of a notebook's cells, which are paired by their ids.
//
//   ours    the notebook that is open in this tab, which the merge changes
//   theirs  the cells that another tab has saved
//   base    a snapshot from before the two went apart
//
// What only they changed is taken in. Where both changed one thing, ours stays: a conflict.
"use strict";

const threeWayMerge = (() => {
  const sourceOf = (cell) => cell.getSource?.() ?? [cell.source].flat().join("");
  // A cell that is absent has no content, so adding and deleting are changes like any other.
  const contentOf = (cell) => cell && `${cell.cell_type} ${sourceOf(cell)}`;
  const snapshot = (ours) => new Map(ours.cells.map((cell) => [cell.getId(), contentOf(cell)]));
  const placeIn = (ours, id) => ours.cells.findIndex((cell) => cell.getId() === id);

  // This and the next two return whether there was a conflict.
  function mergeCells(ours, theirs, base) {
    if (theirs.some((cell) => !cell.id)) return true; // An old notebook's cells cannot be paired.
    const conflicts = [takeMoves(ours, theirs, base), takeEdits(ours, theirs, base)];
    takeDeletions(ours, theirs, base);
    return conflicts.includes(true);
  }

  function takeMoves(ours, theirs, base) {
    const orders = [[...base.keys()], ours.cells.map((cell) => cell.getId()), theirs.map((cell) => cell.id)];
    const common = (ids) => ids.filter((id) => orders.every((order) => order.includes(id)));
    const [baseOrder, ourOrder, theirOrder] = orders.map(common);
    const same = (a, b) => String(a) === String(b);
    if (same(theirOrder, baseOrder) || same(theirOrder, ourOrder)) return false;
    if (!same(ourOrder, baseOrder)) return true;
    for (let i = 1; i < theirOrder.length; i++) {
      const [above, place] = [placeIn(ours, theirOrder[i - 1]), placeIn(ours, theirOrder[i])];
      if (place < above) ours.moveCell(place, above);
    }
    return false;
  }

  function takeEdits(ours, theirs, base) {
    let conflict = false;
    for (const [i, cell] of theirs.entries()) {
      const place = placeIn(ours, cell.id);
      const [was, own] = [base.get(cell.id), contentOf(ours.cells[place])];
      if (contentOf(cell) === was || contentOf(cell) === own) continue;
      if (own !== was) conflict = true;
      else if (place >= 0) replaceCell(ours, place, cell);
      else ours.insertCell(placeAfter(ours, theirs.slice(0, i)), cell);
    }
    return conflict;
  }

  // Below the nearest of these cells that we still have.
  function placeAfter(ours, cells) {
    return (cells.map((cell) => placeIn(ours, cell.id)).findLast((place) => place >= 0) ?? -1) + 1;
  }

  function replaceCell(ours, place, cell) {
    if (ours.cells[place].cell_type === cell.cell_type) {
      ours.cells[place].setAttachments?.(cell.attachments); // pasted pictures
      ours.cells[place].setSource(sourceOf(cell));
      ours.cells[place].setOutputs?.(cell.outputs);
    } else {
      ours.deleteCell(place);
      ours.insertCell(place, cell);
    }
  }

  // A cell that they deleted and we edited stays, which loses nobody's work.
  function takeDeletions(ours, theirs, base) {
    for (const [id, was] of base) {
      const place = placeIn(ours, id);
      if (!theirs.some((cell) => cell.id === id) && contentOf(ours.cells[place]) === was) ours.deleteCell(place);
    }
  }

  return { snapshot, mergeCells };
})();
