func.func @same_index(%n: index) -> index {
  return %n : index
}
