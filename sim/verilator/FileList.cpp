#include "sim/verilator/FileList.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/LineIterator.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

#include <map>

using namespace llvm;

namespace sluice::sim {
namespace {

constexpr unsigned mostDepth = 16;

struct ListReader {
  Error readList(const std::string &path, unsigned depth) {
    Expected<std::string> text = read(path);
    if (!text)
      return text.takeError();
    for (line_iterator line{MemoryBufferRef(*text, path)}; !line.is_at_end(); ++line) {
      if (line->ltrim().starts_with("#"))
        continue;
      place = formatv("{0}:{1}:1", path, line.line_number());
      if (Error error = readLine(line->split("//").first.trim(), path, depth))
        return error;
    }
    return Error::success();
  }

  Error readLine(StringRef line, StringRef list, unsigned depth) {
    auto resolve = [&](StringRef name) {
      SmallString<128> path = name.trim();
      sys::path::make_absolute(sys::path::parent_path(list), path);
      return path.str().str();
    };
    // One option that starts with a plus may hold several values.
    auto values = [&](StringRef plusOption, StringRef dashOption) {
      SmallVector<StringRef> found;
      if (line.consume_front(plusOption))
        std::exchange(line, "").split(found, '+', -1, /*KeepEmpty=*/false);
      else if (line.consume_front(dashOption))
        found.push_back(std::exchange(line, ""));
      return found;
    };
    for (StringRef macro : values("+define+", "-D"))
      macros += formatv("`define {0} {1}\n", macro.split('=').first, macro.split('=').second);
    for (StringRef folder : values("+incdir+", "-I"))
      if (Error error = addHeaders(resolve(folder)))
        return error;

    if (line.consume_front_insensitive("-f ") || line.consume_front_insensitive("-f\t"))
      return depth < mostDepth ? readList(resolve(line), depth + 1)
                               : refuse("lists are nested too deeply; does one name itself?");
    if (line.starts_with("-") || line.starts_with("+"))
      return refuse("'" + line + "' is not understood; use paths, +incdir+, +define+ and -f");
    if (line.empty() || sys::path::filename(line) == leftOut)
      return Error::success();
    std::string name = sys::path::filename(line).str();
    std::ranges::replace_if(name, [](char c) { return !isAlnum(c) && c != '.'; }, '_');
    // The number keeps files of one name apart.
    name = utostr(sources.size()) + "/" + name;
    return read(resolve(line)).moveInto(sources.emplace_back(name).text);
  }

  Error addHeaders(const std::string &folder) {
    std::error_code code;
    for (sys::fs::recursive_directory_iterator entry(folder, code), end; !code && entry != end;
         entry.increment(code)) {
      StringRef path = entry->path();
      if (!is_contained({".svh", ".vh", ".sv", ".v", ".svi", ".inc"}, sys::path::extension(path)))
        continue;
      // The first folder that has a name wins.
      auto [header, isNew] = headers.try_emplace(path.drop_front(folder.size()).ltrim('/').str());
      if (Error error = isNew ? read(path).moveInto(header->second) : Error::success())
        return error;
    }
    return code ? refuse("cannot read '" + folder + "': " + code.message()) : Error::success();
  }

  Expected<std::string> read(StringRef path) const {
    auto file = MemoryBuffer::getFile(path);
    if (!file)
      return refuse("cannot read '" + path + "': " + file.getError().message());
    return (*file)->getBuffer().str();
  }

  Error refuse(const Twine &cause) const { return createStringError(place + ": error: " + cause); }

  StringRef leftOut;
  std::string place, macros;
  std::vector<SourceFile> sources;
  std::map<std::string, std::string> headers;
};

} // namespace

Expected<std::vector<SourceFile>> readFileList(StringRef path, StringRef leftOut) {
  ListReader reader{leftOut, path.str()};
  if (Error error = reader.readList(path.str(), 0))
    return error;
  std::vector<SourceFile> files = std::move(reader.sources);
  if (!reader.macros.empty())
    files.insert(files.begin(), {"macros.sv", reader.macros});
  for (auto &[name, text] : reader.headers)
    files.push_back({includeFolder.str() + name, std::move(text)});
  return files;
}

} // namespace sluice::sim
