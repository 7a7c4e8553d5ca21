#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

struct ZSTD_DCtx_s;

namespace cmdwake {

bool is_zstd(std::string_view bytes);
std::string compress(std::string_view text);
// Nothing if the frame is damaged or would give more than `limit` bytes.
std::optional<std::string> decompress(std::string_view frame, std::size_t limit);

// Unpacks a .zst file piece by piece.
class Decompressor {
public:
  Decompressor();
  // Passes on what `bytes` unpack to. Returns false once the input turns out to be damaged.
  [[nodiscard]] bool feed(std::string_view bytes, const std::function<void(std::string_view)>& sink);
  bool complete() const { return m_complete; }

private:
  std::unique_ptr<ZSTD_DCtx_s, std::size_t (*)(ZSTD_DCtx_s*)> m_context;
  std::string m_buffer;
  bool m_complete = true;
};

} // namespace cmdwake
