// XMP, by expat. Every value of every property is passed on, with a hash of the path to it.

#include <expat.h>

#include <array>
#include <memory>
#include <new>
#include <vector>

#include "libsig/decode/inspect/byte_scans.hpp"
#include "libsig/decode/inspect/standards.hpp"

namespace sig::inspection {
namespace {

/// Face regions, the deepest in use, need 10.
constexpr std::size_t kMostDepth = 64;

/// A namespace is spelt out again in every name that uses it.
constexpr std::size_t kMostNamespaceBytes = 512;

constexpr char kSeparator = ' ';
constexpr std::string_view kRdf = "http://www.w3.org/1999/02/22-rdf-syntax-ns# ";

struct Property {
  /// The namespace without its scheme, and after a space the name. Without one, the start of any.
  std::string_view name;
  Meaning meaning;
};

/// The first match wins.
constexpr std::array kProperties = std::to_array<Property>({
    {"purl.org/dc/elements/1.1/ description", Text::kCaption},
    {"purl.org/dc/elements/1.1/ title", Text::kTitle},
    {"purl.org/dc/elements/1.1/ subject", Text::kKeywords},
    {"purl.org/dc/elements/1.1/ creator", Text::kCreator},
    {"purl.org/dc/elements/1.1/ rights", Text::kCopyright},
    {"purl.org/dc/elements/1.1/ format", Routine{}},
    {"ns.adobe.com/xap/1.0/ Rating", Fact::kRating},
    {"ns.adobe.com/xap/1.0/ Label", Text::kKeywords},
    {"ns.adobe.com/xap/1.0/ CreateDate", Fact::kDigitized},
    {"ns.adobe.com/xap/1.0/ ModifyDate", Fact::kModified},
    {"ns.adobe.com/xap/1.0/ CreatorTool", Fact::kSoftware},
    {"ns.adobe.com/xap/1.0/ MetadataDate", Routine{}},
    {"ns.adobe.com/xap/1.0/ Thumbnails", Routine{}},
    {"ns.adobe.com/xap/1.0/mm/ History", Flag::kHistory},
    {"ns.adobe.com/xap/1.0/mm/ DerivedFrom", Flag::kHistory},
    {"ns.adobe.com/xap/1.0/mm/ DocumentID", Routine{}},
    {"ns.adobe.com/xap/1.0/mm/ InstanceID", Routine{}},
    {"ns.adobe.com/xap/1.0/mm/ OriginalDocumentID", Routine{}},
    {"ns.adobe.com/xmp/note/ HasExtendedXMP", Routine{}},
    {"ns.adobe.com/photoshop/1.0/ DateCreated", Fact::kCreated},
    {"ns.adobe.com/photoshop/1.0/ Headline", Text::kTitle},
    {"ns.adobe.com/photoshop/1.0/ City", Text::kPlaceDetails},
    {"ns.adobe.com/photoshop/1.0/ State", Text::kPlaceDetails},
    {"ns.adobe.com/photoshop/1.0/ Country", Text::kPlaceDetails},
    {"ns.adobe.com/photoshop/1.0/ ColorMode", Routine{}},
    {"ns.adobe.com/photoshop/1.0/ ICCProfile", Routine{}},
    {"ns.adobe.com/photoshop/1.0/ LegacyIPTCDigest", Routine{}},
    {"ns.adobe.com/photoshop/1.0/ DocumentAncestors", Flag::kHistory},
    {"ns.adobe.com/exif/1.0/aux/ SerialNumber", Text::kSerial},
    {"ns.adobe.com/exif/1.0/aux/ Lens", Text::kLens},
    {"ns.adobe.com/exif/1.0/aux/ OwnerName", Text::kCreator},
    {"ns.adobe.com/exif/1.0/aux/", Routine{}},
    {"ns.adobe.com/lightroom/1.0/ hierarchicalSubject", Text::kKeywords},
    {"www.digikam.org/ns/1.0/ TagsList", Text::kKeywords},
    {"ns.microsoft.com/photo/1.0/ LastKeywordXMP", Text::kKeywords},
    {"ns.microsoft.com/photo/1.0/ LastKeywordIPTC", Text::kKeywords},
    {"iptc.org/std/Iptc4xmpCore/1.0/xmlns/ Location", Text::kPlaceDetails},
    {"iptc.org/std/Iptc4xmpCore/1.0/xmlns/ CountryCode", Text::kPlaceDetails},
    {"iptc.org/std/Iptc4xmpExt/2008-02-29/ PersonInImage", Text::kFaces},
    {"www.metadataworkinggroup.com/schemas/regions/", Text::kFaces},
    {"ns.microsoft.com/photo/1.2/ RegionInfo", Text::kFaces},
    {"ns.adobe.com/camera-raw-settings/", Text::kEdits},
    {"darktable.sf.net/", Text::kEdits},
    {"prismstandard.org/namespaces/pmi/2.2/ sequenceNumber", Routine{}},
    {"www.gimp.org/xmp/", Routine{}},
    {"ns.google.com/photos/1.0/camera/ BurstID", Text::kBurstId},
    {"ns.google.com/photos/1.0/depthmap/ Data", Payload::kDepthMap},
    {"ns.google.com/photos/1.0/image/ Data", Payload::kViews},
    {"ns.google.com/photos/1.0/audio/ Data", Payload::kAudio},
    // Editors often keep these, and drop what they describe.
    {"ns.google.com/photos/1.0/camera/ MicroVideo", Locator{Payload::kVideo}},
    {"ns.google.com/photos/1.0/camera/ MicroVideoVersion", Locator{Payload::kVideo}},
    {"ns.google.com/photos/1.0/camera/ MicroVideoOffset", Locator{Payload::kVideo}},
    {"ns.google.com/photos/1.0/camera/ MicroVideoPresentationTimestampUs",
     Locator{Payload::kVideo}},
    {"ns.google.com/photos/1.0/camera/ MotionPhoto", Locator{Payload::kVideo}},
    {"ns.google.com/photos/1.0/camera/ MotionPhotoVersion", Locator{Payload::kVideo}},
    {"ns.google.com/photos/1.0/camera/ MotionPhotoPresentationTimestampUs",
     Locator{Payload::kVideo}},
    {"ns.google.com/photos/1.0/container/", Locator{}},
    {"ns.adobe.com/hdr-gain-map/", Locator{Payload::kGainMap}},
});

Meaning xmp_meaning(std::string_view full_name) {
  Fields name{full_name};
  name.skip("http://");
  for (const Property& property : kProperties) {
    if (name.rest.starts_with(property.name) &&
        (name.rest.size() == property.name.size() || property.name.ends_with('/'))) {
      return property.meaning;
    }
  }

  // These namespaces repeat EXIF's tags under their own names.
  if (name.skip("ns.adobe.com/exif/1.0/ ") || name.skip("ns.adobe.com/tiff/1.0/ ") ||
      name.skip("cipa.jp/exif/1.0/ ")) {
    return exif_meaning(name.rest);
  }
  return Text::kOther;
}

/// Keeps track of the elements that are open.
class XmpWalker {
 public:
  XmpWalker(XML_Parser parser, Tags& tags) : parser_(parser), tags_(tags) {}

  bool has_ended() const { return has_ended_; }
  void stop() { XML_StopParser(parser_, XML_FALSE); }
  void add_characters(std::string_view characters) { text_ += characters; }

  void open(std::string_view name, const char** attributes) {
    flush();
    const Level level = below(levels_.back(), name);
    levels_.push_back(level);
    if (levels_.size() > kMostDepth) {
      stop();
    }

    for (; *attributes != nullptr; attributes += 2) {
      const std::string_view key = attributes[0];
      if (key.starts_with(kRdf)
              ? is_among(key.substr(kRdf.size()), {"resource", "value"})
              : !key.starts_with("http://www.w3.org/XML/") && contains(key, {&kSeparator, 1})) {
        report(below(levels_.back(), key), attributes[1]);
      }
    }
  }

  void close() {
    flush();
    levels_.pop_back();
    has_ended_ = levels_.size() == 1;
  }

 private:
  struct Level {
    /// Of the outermost property. None outside of one.
    std::optional<Meaning> meaning;
    std::uint64_t path = 0;
    std::uint64_t items = 0;
  };

  /// RDF can write one structure in several ways, so of its own elements only list items count.
  static Level below(Level& parent, std::string_view name) {
    if (name.starts_with(kRdf) || name.starts_with("adobe:ns:meta/")) {
      return {parent.meaning, parent.path + (name.ends_with(" li") ? ++parent.items : 0)};
    }
    return {parent.meaning ? *parent.meaning : xmp_meaning(name), hash_of(name, parent.path)};
  }

  void report(const Level& level, std::string_view value) {
    if (level.meaning && value.find_first_not_of(" \t\r\n") != std::string_view::npos) {
      tags_.add(*level.meaning, value, level.path);
    }
  }

  void flush() {
    report(levels_.back(), text_);
    text_.clear();
  }

  XML_Parser parser_;
  Tags& tags_;
  std::vector<Level> levels_{1};
  std::string text_;
  bool has_ended_ = false;
};

XmpWalker& walker_of(void* user) {
  return *static_cast<XmpWalker*>(user);
}

}  // namespace

void read_xmp(std::string_view packet, Tags& tags) {
  const std::unique_ptr<XML_ParserStruct, decltype(&XML_ParserFree)> parser(
      XML_ParserCreateNS(nullptr, kSeparator), XML_ParserFree);
  if (!parser) {
    throw std::bad_alloc();
  }

  XmpWalker walker(parser.get(), tags);
  XML_SetUserData(parser.get(), &walker);
  XML_SetElementHandler(
      parser.get(),
      [](void* user, const char* name, const char** pairs) { walker_of(user).open(name, pairs); },
      [](void* user, const char*) { walker_of(user).close(); });
  XML_SetCharacterDataHandler(parser.get(), [](void* user, const char* characters, int count) {
    walker_of(user).add_characters({characters, static_cast<std::size_t>(count)});
  });
  // XMP has no use for entities, with which a few bytes can expand to gigabytes.
  XML_SetStartDoctypeDeclHandler(parser.get(), [](void* user, const char*, const char*, const char*,
                                                  int) { walker_of(user).stop(); });

  XML_SetStartNamespaceDeclHandler(parser.get(), [](void* user, const char*, const char* space) {
    if (space != nullptr && std::string_view(space).size() > kMostNamespaceBytes) {
      walker_of(user).stop();
    }
  });

  // Packets are padded in many ways, none of which opens another element.
  packet = packet.substr(0, kMaxBlockBytes);
  if (XML_Parse(parser.get(), packet.data(), packet.size(), XML_TRUE) != XML_STATUS_OK &&
      (!walker.has_ended() || XML_GetErrorCode(parser.get()) == XML_ERROR_JUNK_AFTER_DOC_ELEMENT)) {
    tags.add(Text::kOther, packet);
  }
}

}  // namespace sig::inspection
